import dagre from "@dagrejs/dagre";
import { move } from "../model/commands";
import { positionOf, START, type FlowJson, type Point } from "../model/flow";
import { cardsOf, type Card } from "./cards";

const GAP = { x: 32, y: 48 };

type Size = Pick<Card, "width" | "height">;
type Box = Point & Size;

let last: { shape: string; positions: Map<string, Point> } | undefined;

/** Top to bottom. Most edits leave the shape of the flow as it is, so the last result is kept. */
export function automaticLayout(cards: Card[]): Map<string, Point> {
  const shape = JSON.stringify(cards.map((card) => [card.id, card.width, card.height, targetsOf(card)]));
  if (last?.shape !== shape) last = { shape, positions: arrange(cards) };
  return last.positions;
}

/** Where the flow says, and for a step that it does not place, next to a neighbour. */
export function positionsOf(flow: FlowJson, cards: Card[]): Map<string, Point> {
  const boxes = new Map<string, Box>();
  for (const card of cards) {
    const position = positionOf(flow, card.id);
    if (position) boxes.set(card.id, { ...card, ...position });
  }
  if (boxes.size === 0) return automaticLayout(cards);
  for (const card of cards.filter(({ id }) => !boxes.has(id))) {
    const source = cards.find((other) => boxes.has(other.id) && targetsOf(other).includes(card.id));
    const neighbour = boxes.get((card.id === START ? targetsOf(card)[0] : source?.id) ?? "");
    const wanted = !neighbour
      ? { x: 0, y: 0 }
      : card.id === START
        ? { ...below(neighbour, card), y: neighbour.y - card.height - GAP.y }
        : below(neighbour, card);
    boxes.set(card.id, { ...card, ...freePlace({ ...card, ...wanted }, [...boxes.values()]) });
  }
  return new Map([...boxes].map(([id, { x, y }]) => [id, { x, y }]));
}

export function below(box: Box, size: Size): Point {
  return { x: box.x + (box.width - size.width) / 2, y: box.y + box.height + GAP.y };
}

/** The wanted place, or the nearest to its right that hides nothing. */
export function freePlace(wanted: Box, others: Box[]): Point {
  const hidden = others.find((other) => overlap(wanted, other));
  return hidden ? freePlace({ ...wanted, x: hidden.x + hidden.width + GAP.x }, others) : { x: wanted.x, y: wanted.y };
}

/** Moves those steps to the right together, as far as it takes for them to hide none of the others. */
export function withRoomFor(flow: FlowJson, ids: string[], others: Box[]): FlowJson {
  const cards = cardsOf(flow);
  let boxes = boxesOf(cards, positionsOf(flow, cards)).filter(({ id }) => ids.includes(id));
  for (;;) {
    const shift = Math.max(0, ...boxes.map((box) => freePlace(box, others).x - box.x));
    if (shift === 0) return move(flow, new Map(boxes.map((box) => [box.id, box])));
    boxes = boxes.map((box) => ({ ...box, x: box.x + shift }));
  }
}

export function boxesOf(cards: Card[], positions: ReadonlyMap<string, Point>): (Card & Point)[] {
  return cards.map((card) => ({ ...card, x: 0, y: 0, ...positions.get(card.id) }));
}

export function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

function targetsOf(card: Card): string[] {
  return card.outlets.flatMap(({ targets }) => targets);
}

function arrange(cards: Card[]): Map<string, Point> {
  // The library keeps nodes in plain objects, so it is given numbers and not users' ids.
  const numbers = new Map(cards.map(({ id }, i) => [id, String(i)]));
  const graph = new dagre.graphlib.Graph().setGraph({ nodesep: GAP.x, ranksep: GAP.y });
  const boxes = cards.map(({ id, width, height }) => ({ id, width, height, x: 0, y: 0 }));
  boxes.forEach((box, i) => graph.setNode(String(i), box));
  cards.forEach((card, i) => {
    for (const target of targetsOf(card).flatMap((id) => numbers.get(id) ?? [])) graph.setEdge(String(i), target, {});
  });
  // Otherwise it may swap a step's targets, and cross the lines from its outlets.
  dagre.layout(graph, { disableOptimalOrderHeuristic: true });
  return new Map(boxes.map(({ id, x, y, width, height }) => [id, { x: x - width / 2, y: y - height / 2 }]));
}
