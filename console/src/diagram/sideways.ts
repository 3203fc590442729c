import type { Point } from "../model/flow";
import type { Box, Placed } from "./boxes";
import { HEAD_HEIGHT, outletsOn } from "./cards";

const CLEARANCE = 20;
/** Between the lines of one card, which would otherwise run as one. */
const APART = 6;
const PASSING = 30;

/**
 * The corners of a line that enters a step from the left, as in a flow that is drawn from left to right. There are none if
 * the step is further down, or not to the right.
 */
export function cornersTo(end: Placed, box: Placed, port: Point, cards: Box[]): Point[] | undefined {
  const right = box.x + box.width;
  const x = end.x - CLEARANCE;
  if (x < right || end.y > port.y + 2 * CLEARANCE || port.y < box.y + box.height) return undefined;
  const y = end.y + HEAD_HEIGHT / 2;
  const between = cards.filter((card) => card.x + card.width > right && card.x < x);
  const inTheWayAt = (level: number) => between.filter((card) => level > card.y && level < card.y + card.height);
  const side = box.y + HEAD_HEIGHT / 2;
  const isUndone = outletsOn(box, "right").some(({ targets }) => targets.length > 0);
  if (outletsOn(box, "foot").length === 1 && !isUndone && inTheWayAt(side).length === 0)
    return [
      { x: right, y: side },
      { x, y: side },
      { x, y },
    ];
  const toTheRight = Math.round(((right - port.x) / box.width) * outletsOn(box, "foot").length - 0.5);
  const below = port.y + 2 * APART;
  // A line that passes under other cards keeps below the short ones between them.
  const passed = between.filter((card) => card.y < below && card.y + card.height > box.y);
  const level = Math.max(below, ...passed.map((card) => card.y + card.height + PASSING)) + toTheRight * APART;
  return [port, { x: port.x, y: level }, { x, y: level }, { x, y }];
}
