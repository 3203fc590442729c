// Commands that also say where on the canvas their steps go.
import { below, contains, flattened, freePlace, overlap, shifted, type Placed } from "../diagram/boxes";
import { cardsOf, outletsOn } from "../diagram/cards";
import type { Graph } from "../diagram/graph";
import { layoutOf, positionsIn, withRoomFor } from "../diagram/layout";
import { addStep, connect, move } from "../model/commands";
import { START, type FlowJson, type Point } from "../model/flow";
import { outermost, scopeOf, withInner } from "../model/nesting";
import { moveInto } from "../model/scopes";
import type { StepType } from "../steps/schema";

type Added = ReturnType<typeof addStep>;

/** The innermost card or frame that is shown there. */
export function boxAt(boxes: Placed[], point: Point): Placed | undefined {
  const hit = boxes.filter((box) => contains(box, point));
  return hit.findLast(({ isFrame }) => !isFrame) ?? hit.at(-1);
}

/** Where it is dropped, and so into the frame that is there. */
export function addAt(flow: FlowJson, type: StepType, centre: Point, { boxes, unfoldedY }: Graph): Added {
  const { width, height } = sizeOf(type);
  const frame = boxes.findLast((box) => box.isFrame && contains(box, centre));
  return addStep(flow, type, { x: centre.x - width / 2, y: unfoldedY(centre.y) - height / 2 }, frame?.id);
}

/** Below the selected step, whose first free way out it takes. An empty scope gets it as its first step. */
export function addAfter(flow: FlowJson, type: StepType, selected: string | undefined): Added {
  const layout = layoutOf(flow);
  const size = sizeOf(type);
  const parent = flattened(layout).find(({ id }) => id === selected);
  if (parent?.isFrame && parent.inner.length === 0) return addStep(flow, type, undefined, parent.id);
  const others = flattened(layout).filter(({ scope }) => scope === parent?.scope);
  const anchor =
    parent ?? layout.reduce((lowest, box) => (box.y + box.height > lowest.y + lowest.height ? box : lowest));
  const added = addStep(flow, type, freePlace({ ...size, ...below(anchor, size) }, others), parent?.scope);
  const ways = parent ? outletsOn(parent, "foot") : [];
  const outlet =
    ways.find(({ kind, targets }) => kind !== "many" && targets.length === 0) ??
    ways.find(({ kind }) => kind === "many");
  return parent && outlet ? { ...added, flow: connect(added.flow, parent.id, outlet.id, added.id) } : added;
}

/** Gives room to steps that `changed` has in that scope, and that `flow` did not. */
export function settledIn(flow: FlowJson, changed: FlowJson, ids: string[], scope: string | undefined): FlowJson {
  const boxes = flattened(layoutOf(flow));
  const arrivals = outermost(changed, ids).filter((id) => !boxes.some((box) => box.id === id && box.scope === scope));
  const others = boxes.filter((box) => box.scope === scope);
  const frame = boxes.find(({ id }) => id === scope);
  return arrivals.length > 0 ? withRoomFor(changed, arrivals, others, frame) : changed;
}

/** Steps that are being dragged, by where each is shown. A frame takes its steps along. */
export class Drag {
  private readonly leaders: { box: Placed; to: Point }[];

  constructor(
    private readonly flow: FlowJson,
    private readonly graph: Graph,
    positions: ReadonlyMap<string, Point>,
  ) {
    const ids = [START, ...outermost(flow, [...positions.keys()])];
    this.leaders = graph.boxes.flatMap((box) => {
      const to = positions.get(box.id);
      return to && ids.includes(box.id) ? { box, to } : [];
    });
  }

  /** Of all that moves, as it is shown. */
  get positions(): Map<string, Point> {
    const shown = new Map(this.graph.boxes.map((box) => [box.id, box]));
    return new Map(
      this.leaders.flatMap(({ box, to }) =>
        flattened([box]).map(({ id }) => {
          const { x, y } = shown.get(id) ?? box;
          return [id, { x: x + to.x - box.x, y: y + to.y - box.y }] as const;
        }),
      ),
    );
  }

  /**
   * The scope that they would be dropped in, going by the one that is held. A step enters a frame with its middle, and
   * leaves its own only when it is clear of it, so that a frame can be stretched.
   */
  scopeUnder(held: string): string | undefined {
    const moving = withInner(this.flow, this.ids);
    const leader = this.leaderOf(held);
    if (!leader) return undefined;
    const box = { ...leader.box, ...leader.to };
    const centre = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    const frames = this.graph.boxes.filter(({ id, isFrame }) => isFrame && !moving.includes(id));
    return frames.findLast((frame) => (frame.id === box.scope ? overlap(frame, box) : contains(frame, centre)))?.id;
  }

  /** Without a step that is `held`, as with the arrow keys, each stays in its scope. */
  dropped(flow: FlowJson, held?: string): FlowJson {
    const unfolded = new Map(flattened(this.graph.layout).map((box) => [box.id, box]));
    const boxes = this.leaders.map(({ box, to }) => {
      const whole = unfolded.get(box.id) ?? box;
      const dy = whole.isFrame ? to.y - box.y : this.graph.unfoldedY(to.y) - whole.y;
      return shifted(whole, to.x - box.x, dy);
    });
    const moved = move(flow, positionsIn(boxes));
    const from = held === undefined ? undefined : this.leaderOf(held)?.box;
    if (!from || from.id === START || this.scopeUnder(from.id) === from.scope) return moved;
    const companions = this.ids.filter((id) => scopeOf(flow, id) === from.scope);
    return moveInto(moved, companions, this.scopeUnder(from.id));
  }

  private get ids(): string[] {
    return this.leaders.map(({ box }) => box.id);
  }

  private leaderOf(id: string) {
    return this.leaders.find(({ box }) => flattened([box]).some((each) => each.id === id));
  }
}

function sizeOf(type: StepType) {
  return cardsOf(addStep({}, type, undefined).flow)[1] ?? { width: 0, height: 0 };
}
