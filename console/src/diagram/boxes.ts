import type { Point } from "../model/flow";
import { HEAD_HEIGHT, labelsHeight, type Card } from "./cards";

export const GAP = { x: 32, y: 48 };

/** Between a frame and its steps. */
export const MARGIN = { x: 24, top: 40, bottom: 28 };

export type Size = Pick<Card, "width" | "height">;
export type Box = Point & Size;

/** A card where it stands, with the cards that it frames. All positions are those on the canvas. */
export type Placed = Card & Point & { inner: Placed[] };

export function flattened(boxes: Placed[]): Placed[] {
  return boxes.flatMap((box) => [box, ...flattened(box.inner)]);
}

export function shifted(box: Placed, dx: number, dy: number): Placed {
  return { ...box, x: box.x + dx, y: box.y + dy, inner: box.inner.map((each) => shifted(each, dx, dy)) };
}

export function movedTo(box: Placed, { x, y }: Point): Placed {
  return shifted(box, x - box.x, y - box.y);
}

export function boundsOf(boxes: Box[]): Box {
  const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))];
  return {
    x,
    y,
    width: Math.max(...boxes.map((box) => box.x + box.width)) - x,
    height: Math.max(...boxes.map((box) => box.y + box.height)) - y,
  };
}

/** A frame has no size or place of its own: it is drawn around its steps. */
export function framing(card: Card, inner: Placed[]): Placed {
  if (inner.length === 0) return { ...card, inner, x: 0, y: 0 };
  const bounds = boundsOf(inner);
  const width = Math.max(card.width, bounds.width + 2 * MARGIN.x);
  const top = HEAD_HEIGHT + labelsHeight(card, "head") + MARGIN.top;
  const height = top + bounds.height + MARGIN.bottom + labelsHeight(card, "foot");
  return { ...card, inner, width, height, x: bounds.x - (width - bounds.width) / 2, y: bounds.y - top };
}

export function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

export function contains(box: Box, point: Point): boolean {
  return overlap(box, { ...point, width: 0, height: 0 });
}

export function below(box: Box, size: Size): Point {
  return { x: box.x + (box.width - size.width) / 2, y: box.y + box.height + GAP.y };
}

/** The wanted place, or the nearest to its right that hides nothing. */
export function freePlace(wanted: Box, others: Box[]): Point {
  const hidden = others.find((other) => overlap(wanted, other));
  return hidden ? freePlace({ ...wanted, x: hidden.x + hidden.width + GAP.x }, others) : { x: wanted.x, y: wanted.y };
}
