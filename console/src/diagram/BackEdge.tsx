import { BaseEdge, getSmoothStepPath, Position, useInternalNode, type EdgeProps } from "@xyflow/react";

const CLEARANCE = 16;

/** A line to a step that is not further down. It goes round the two steps, where a curve would pass behind them. */
export function BackEdge({
  source,
  target,
  sourceX,
  sourceY,
  targetX,
  targetY,
  markerEnd,
  label,
  labelBgPadding,
  labelBgBorderRadius,
}: EdgeProps) {
  const [from, to] = [useInternalNode(source), useInternalNode(target)].map((node) => {
    const left = node?.position.x ?? 0;
    return { left, right: left + (node?.width ?? 0) };
  });
  if (!from || !to) return null;
  const gapBegins = Math.min(from.right, to.right);
  const gapEnds = Math.max(from.left, to.left);
  const x =
    gapEnds - gapBegins >= CLEARANCE
      ? (gapBegins + gapEnds) / 2
      : sourceX < (from.left + from.right) / 2
        ? Math.min(from.left, to.left) - CLEARANCE
        : Math.max(from.right, to.right) + CLEARANCE;
  const y = (sourceY + targetY) / 2;
  const common = { borderRadius: 10, offset: CLEARANCE - 2 };
  const [out] = getSmoothStepPath({
    ...common,
    sourceX,
    sourceY,
    targetX: x,
    targetY: y,
    targetPosition: Position.Bottom,
  });
  const [back] = getSmoothStepPath({
    ...common,
    sourceX: x,
    sourceY: y,
    sourcePosition: Position.Top,
    targetX,
    targetY,
  });
  return (
    <BaseEdge path={out + back} labelX={x} labelY={y} {...{ markerEnd, label, labelBgPadding, labelBgBorderRadius }} />
  );
}
