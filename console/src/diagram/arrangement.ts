import dagre from "@dagrejs/dagre";
import type { Point } from "../model/flow";
import { GAP, movedTo, type Placed, type Size } from "./boxes";
import type { Card } from "./cards";

/** Leaves room for the line between a step and its undo. */
export const UNDO_GAP = 48;

const MOST_REMEMBERED = 200;

type Line = [from: number, to: number];

/** Most edits leave the shape of a flow as it is. */
const remembered = new Map<string, Point[]>();

/** The steps of a flow or of one frame, from top to bottom, each with its undo to its right. */
export function arranged(boxes: Placed[], frame: Card | undefined): Placed[] {
  const undoers = undoersOf(boxes);
  const sideways = new Set(undoers.values());
  const rows = boxes.filter((box) => !sideways.has(box)).map((box) => ({ box, undoer: undoers.get(box) }));
  // A row is as wide to the left as to the right, so that the steps themselves stay one below the other.
  const sizes = rows.map(({ box, undoer }) => ({
    width: box.width + (undoer ? 2 * (UNDO_GAP + undoer.width) : 0),
    height: Math.max(box.height, undoer?.height ?? 0),
  }));
  const numbers = new Map(rows.map(({ box }, i) => [box.id, i]));
  const linesFrom = (from: number, card: Card | undefined) =>
    (card?.outlets ?? [])
      .flatMap(({ targets }) => targets.flatMap((id) => numbers.get(id) ?? []))
      .map((to): Line => [from, to]);
  const lines = rows.flatMap(({ box, undoer }, i) => [...linesFrom(i, box), ...linesFrom(i, undoer)]);
  const tops = frame
    ? topsOf([...sizes, { width: 0, height: 0 }], [...linesFrom(rows.length, frame), ...lines])
    : topsOf(sizes, lines);
  return rows.flatMap(({ box, undoer }, i) => {
    const { x = 0, y = 0 } = tops[i] ?? {};
    const placed = movedTo(box, { x: x - box.width / 2, y });
    return undoer ? [placed, movedTo(undoer, { x: x + box.width / 2 + UNDO_GAP, y })] : placed;
  });
}

/** One that undoes several steps stands by the first. */
function undoersOf(boxes: Placed[]): Map<Placed, Placed> {
  const free = new Map(boxes.filter(({ isUndoer }) => isUndoer).map((box) => [box.id, box]));
  const undoers = new Map<Placed, Placed>();
  for (const box of boxes.filter(({ isUndoer }) => !isUndoer)) {
    const undoer = free.get(box.outlets.find(({ kind }) => kind === "undo")?.targets[0] ?? "");
    if (undoer && free.delete(undoer.id)) undoers.set(box, undoer);
  }
  return undoers;
}

/** The middle of each one's top edge. The library keeps nodes in plain objects, so it gets numbers and not users' ids. */
function topsOf(sizes: Size[], lines: Line[]): Point[] {
  const shape = JSON.stringify([sizes, lines]);
  const known = remembered.get(shape);
  if (known) return known;
  const graph = new dagre.graphlib.Graph().setGraph({ nodesep: GAP.x, ranksep: GAP.y });
  const nodes = sizes.map((size) => ({ ...size, x: 0, y: 0 }));
  nodes.forEach((node, i) => graph.setNode(String(i), node));
  for (const [from, to] of lines) graph.setEdge(String(from), String(to), {});
  // Otherwise it may swap a step's targets, and cross the lines from its outlets.
  dagre.layout(graph, { disableOptimalOrderHeuristic: true });
  const tops = nodes.map(({ x, y, height }) => ({ x, y: y - height / 2 }));
  if (remembered.size >= MOST_REMEMBERED) remembered.clear();
  remembered.set(shape, tops);
  return tops;
}
