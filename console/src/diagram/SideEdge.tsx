import { BaseEdge, type EdgeProps } from "@xyflow/react";
import type { Point } from "../model/flow";
import type { LinkEdge } from "./graph";

const RADIUS = 10;

/** A line to a step on the right, along the corners that it has been given. */
export function SideEdge({ targetX, targetY, markerEnd, data }: EdgeProps<LinkEdge>) {
  const points = [...(data?.corners ?? []), { x: targetX, y: targetY }];
  const path = points.map((point, i) => {
    const [before, after] = [points[i - 1], points[i + 1]];
    if (!before || !after) return `${before ? "L" : "M"}${point.x} ${point.y}`;
    return `L${towards(point, before)} Q${point.x} ${point.y} ${towards(point, after)}`;
  });
  return <BaseEdge path={path.join(" ")} markerEnd={markerEnd} />;
}

/** Where the rounding of a corner ends. */
function towards(corner: Point, other: Point): string {
  const share = Math.min(0.5, RADIUS / (Math.hypot(other.x - corner.x, other.y - corner.y) || 1));
  return `${corner.x + (other.x - corner.x) * share} ${corner.y + (other.y - corner.y) * share}`;
}
