import type { Point } from "../model/flow";
import { contains, type Box } from "./boxes";

const CLEARANCE = 16;
const SAMPLES = 24;

/** Where a line that leads down can run past the cards on its way, if its plain curve would pass behind one. */
export function laneFor(from: Point, to: Point, cards: Box[]): number | undefined {
  const between = cards
    .filter(({ y, height }) => y + height > from.y + CLEARANCE && y < to.y - CLEARANCE)
    .map((box) => ({ ...box, x: box.x - CLEARANCE, width: box.width + 2 * CLEARANCE }));
  if (between.length === 0 || !curve(from, to).some((point) => between.some((box) => contains(box, point))))
    return undefined;
  // A turn at the top would cross the step's other lines, so it counts double.
  const detour = (lane: number) => 2 * Math.abs(lane - from.x) + Math.abs(lane - to.x);
  return [from.x, to.x, ...between.flatMap(({ x, width }) => [x, x + width])]
    .sort((one, other) => detour(one) - detour(other))
    .find((lane) => !between.some(({ x, width }) => lane > x && lane < x + width));
}

/** Points on the cubic curve that leaves and arrives straight down. */
function curve(from: Point, to: Point): Point[] {
  return Array.from({ length: SAMPLES }, (_, i) => {
    const t = i / SAMPLES;
    return {
      x: from.x + (to.x - from.x) * t * t * (3 - 2 * t),
      y: from.y + (to.y - from.y) * (1.5 * t * (1 - t) + t ** 3),
    };
  });
}
