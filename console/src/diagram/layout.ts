import { move } from "../model/commands";
import { positionOf, START, type FlowJson, type Point } from "../model/flow";
import { withValue } from "../model/json";
import { arranged, UNDO_GAP } from "./arrangement";
import { below, boundsOf, flattened, framing, freePlace, GAP, movedTo, overlap, shifted } from "./boxes";
import type { Box, Placed } from "./boxes";
import { cardsOf, type Card } from "./cards";

/** A frame pushes away what comes nearer than this. */
const CLEARANCE = 12;

/**
 * The cards of the top level, where the flow says. A step that it does not place goes next to a neighbour, and a level
 * of which it places none is arranged.
 */
export function layoutOf(flow: FlowJson, cards = cardsOf(flow)): Placed[] {
  const levels = new Map<string | undefined, Card[]>();
  for (const card of cards) levels.set(card.scope, [...(levels.get(card.scope) ?? []), card]);

  function level(frame: Card | undefined): { boxes: Placed[]; isPlaced: boolean } {
    const placed: Placed[] = [];
    const loose: Placed[] = [];
    for (const card of levels.get(frame?.id) ?? []) {
      const inner = levels.has(card.id) ? level(card) : { boxes: [], isPlaced: false };
      const [box, position] = [framing(card, inner.boxes), positionOf(flow, card.id)];
      if (inner.isPlaced) placed.push(box);
      else if (position) placed.push(movedTo(box, position));
      else loose.push(box);
    }
    if (placed.length === 0) return { boxes: arranged(loose, frame), isPlaced: false };
    for (const box of loose) placed.push(movedTo(box, freePlace({ ...box, ...byNeighbour(box, placed) }, placed)));
    return { boxes: withFramesClear(placed), isPlaced: true };
  }
  return level(undefined).boxes;
}

export function positionsIn(boxes: Placed[]): Map<string, Point> {
  return new Map(flattened(boxes).map(({ id, x, y }) => [id, { x, y }]));
}

export function tidied(flow: FlowJson): FlowJson {
  return move(flow, positionsIn(layoutOf(withValue(flow, ["layout"], undefined))));
}

/**
 * Moves the steps, which have come into one scope or the top level, together to where they hide none of the `others`
 * there. If they lie outside the scope's `frame`, they go to its foot.
 */
export function withRoomFor(flow: FlowJson, ids: string[], others: Box[], frame?: Box): FlowJson {
  const cards = cardsOf(flow);
  const own = cards.filter(({ id }) => ids.includes(id)).map((card) => ({ ...card, scope: undefined }));
  let boxes = layoutOf(flow, [...own, ...cards.filter(({ id, scope }) => scope !== undefined && !ids.includes(id))]);
  const bounds = boundsOf(boxes);
  if (frame && !overlap(bounds, frame)) {
    const { x, y } = others.length > 0 ? below(boundsOf(others), bounds) : { x: frame.x, y: frame.y + 2 * GAP.y };
    boxes = boxes.map((box) => shifted(box, x - bounds.x, y - bounds.y));
  }
  for (;;) {
    const shift = Math.max(0, ...boxes.map((box) => freePlace(box, others).x - box.x));
    if (shift === 0) return move(flow, positionsIn(boxes));
    boxes = boxes.map((box) => shifted(box, shift, 0));
  }
}

function byNeighbour(box: Placed, placed: Placed[]): Point {
  const wayTo = (from: Card, id: string) => from.outlets.find(({ targets }) => targets.includes(id));
  const source = placed.find((other) => wayTo(other, box.id));
  const first = box.id === START ? placed.find(({ id }) => wayTo(box, id)) : undefined;
  if (first) return { ...below(first, box), y: first.y - box.height - GAP.y };
  if (source && wayTo(source, box.id)?.kind === "undo") return { x: source.x + source.width + UNDO_GAP, y: source.y };
  return below(source ?? boundsOf(placed), box);
}

/** A frame that has grown is parted by the shortest way from what it would cover, and from all that lies beyond that. */
function withFramesClear(placed: Placed[]): Placed[] {
  let boxes = placed;
  for (const [i] of [...placed.entries()].filter(([, { isFrame }]) => isFrame)) {
    for (const j of placed.keys()) {
      const [frame, other] = [boxes[i], boxes[j]];
      if (!frame || !other || i === j || !overlap(widened(frame), other)) continue;
      const { axis, by } = shortestWayOut(frame, other);
      const edge = (box: Box) => (by > 0 ? box[axis] : -box[axis] - box[axis === "x" ? "width" : "height"]);
      const isBeyond = (box: Box) => box !== frame && edge(box) >= edge(other);
      // The room is made downwards or to the right, so that a frame around all this keeps its head where it is.
      const [dx, dy] = axis === "x" ? [Math.abs(by), 0] : [0, Math.abs(by)];
      boxes = boxes.map((box) => (isBeyond(box) === by > 0 ? shifted(box, dx, dy) : box));
    }
  }
  return boxes;
}

function widened({ x, y, width, height }: Box): Box {
  return { x: x - CLEARANCE, y: y - CLEARANCE, width: width + 2 * CLEARANCE, height: height + 2 * CLEARANCE };
}

function shortestWayOut(frame: Box, other: Box): { axis: "x" | "y"; by: number } {
  const ways = [
    { axis: "y", by: frame.y + frame.height + GAP.y - other.y },
    { axis: "y", by: frame.y - GAP.y - other.y - other.height },
    { axis: "x", by: frame.x + frame.width + GAP.x - other.x },
    { axis: "x", by: frame.x - GAP.x - other.x - other.width },
  ] as const;
  return ways.reduce((best, way) => (Math.abs(way.by) < Math.abs(best.by) ? way : best));
}
