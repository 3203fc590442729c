import { BaseEdge, getBezierPath, type EdgeProps } from "@xyflow/react";
import type { LinkEdge } from "./graph";

/** It fits between two rows of cards. */
const BEND = 36;

/** A line that turns into a free lane, runs down it, and turns to its step. */
export function LaneEdge({
  sourceX,
  sourceY,
  targetX,
  targetY,
  markerEnd,
  data,
  label,
  labelBgPadding,
  labelBgBorderRadius,
}: EdgeProps<LinkEdge>) {
  const lane = data?.lane ?? sourceX;
  const bend = Math.max(0, Math.min(BEND, (targetY - sourceY) / 2));
  const [into] = getBezierPath({ sourceX, sourceY, targetX: lane, targetY: sourceY + bend });
  const [out] = getBezierPath({ sourceX: lane, sourceY: targetY - bend, targetX, targetY });
  return (
    <BaseEdge
      path={`${into} ${out.replace("M", "L")}`}
      labelX={lane}
      labelY={(sourceY + targetY) / 2}
      {...{ markerEnd, label, labelBgPadding, labelBgBorderRadius }}
    />
  );
}
