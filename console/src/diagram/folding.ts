// Folding is a matter of one reader's view. The flow keeps the positions that its steps have with every frame open.
import { flattened, GAP, MARGIN, type Placed } from "./boxes";
import { folded, HEAD_HEIGHT, labelsHeight } from "./cards";

/** A band across the canvas. */
interface Band {
  from: number;
  to: number;
}

export interface View {
  /** Each frame comes before what is in it. */
  boxes: Placed[];
  /** The height in the flow's layout of what is shown at this one. */
  unfoldedY: (y: number) => number;
}

/** What lies below a folded frame moves up, as far as nothing stands beside the frame. */
export function viewOf(layout: Placed[], foldedIds: ReadonlySet<string>): View {
  const freed: Band[] = [];
  const shown = (box: Placed): Placed => {
    if (!box.isFrame || !foldedIds.has(box.id)) return { ...box, inner: box.inner.map(shown) };
    const card = folded(box);
    freed.push({ from: box.y + card.height + GAP.y / 2, to: box.y + box.height + GAP.y / 2 });
    return { ...card, x: box.x + (box.width - card.width) / 2, y: box.y, inner: [] };
  };
  const boxes = flattened(layout.map(shown));
  const cuts = boxes.flatMap(bandsOf).reduce(without, united(freed));
  const foldedY = (y: number) => cuts.reduce((rest, { from, to }) => rest - Math.max(0, Math.min(y, to) - from), y);
  return {
    boxes: boxes.map((box) => ({ ...box, y: foldedY(box.y), height: foldedY(box.y + box.height) - foldedY(box.y) })),
    unfoldedY: (y) => cuts.reduce((sum, { from, to }) => (sum > from ? sum + to - from : sum), y),
  };
}

/** Where it needs the height of the canvas. Between a frame's head and foot, that is up to its steps. */
function bandsOf(box: Placed): Band[] {
  const [from, to] = [box.y - GAP.y / 2, box.y + box.height + GAP.y / 2];
  if (box.inner.length === 0) return [{ from, to }];
  return [
    { from, to: box.y + HEAD_HEIGHT + labelsHeight(box, "head") + MARGIN.top },
    { from: box.y + box.height - labelsHeight(box, "foot"), to },
  ];
}

/** From the top, and with none over another. */
function united(bands: Band[]): Band[] {
  return bands
    .reduce<Band[]>((others, band) => [...without(others, band), band], [])
    .sort((one, other) => one.from - other.from);
}

function without(bands: Band[], taken: Band): Band[] {
  return bands
    .flatMap(({ from, to }) => [
      { from, to: Math.min(to, taken.from) },
      { from: Math.max(from, taken.to), to },
    ])
    .filter(({ from, to }) => from < to);
}
