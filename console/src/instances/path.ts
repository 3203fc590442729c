import type { HistoryEvent, Instance } from "../api/types";
import type { Marking, Markings, Tag } from "../diagram/graph";
import { isOfFlow, outletsOf, START, type FlowJson } from "../model/flow";
import { at, itemsOf, show, type Json } from "../model/json";
import { scopesAround, stepIds, stepOf } from "../model/nesting";
import { compact, number } from "../ui/format";
import type { Undoing } from "./undoings";

/** Each of these names the catch that was taken. */
const CATCHING = ["step.interrupted", "timer.fired", "event.received", "condition.met", "error.caught"];

/** Where an instance has been and stands, on the diagram of its version. */
export function pathMarkings(
  flow: FlowJson,
  history: HistoryEvent[],
  { state, waits: all, heldAt }: Instance,
  undoings: Undoing[],
): Markings {
  const waits = all.filter(({ step }) => !isOfFlow(step));
  const currentIds = new Map(
    stepIds(flow).flatMap((id) =>
      itemsOf(at(stepOf(flow, id), "formerly")).map((former) => [show(former), id] as const),
    ),
  );
  const cardOf = (recorded: string) =>
    isOfFlow(recorded)
      ? START
      : stepOf(flow, recorded) === undefined
        ? (currentIds.get(recorded) ?? recorded)
        : recorded;
  const passes = new Map<string, number>();
  const taken = new Set([`${START} ${firstWay(flow, history)}`]);
  const visited = new Set([START]);
  const cancelledAt = new Set<string>();
  let last: string | undefined;
  for (const { type, step: recorded, data } of history) {
    if (recorded === null) continue;
    const step = cardOf(recorded);
    const { catch: caught, case: chosen, at: catcher } = data;
    visited.add(step);
    if (type === "step.interrupted" && data.cause === "cancel") cancelledAt.add(step);
    if (type === "error.raised") last = step;
    if (type === "step.finished" && step !== START) {
      last = step;
      passes.set(step, (passes.get(step) ?? 0) + 1);
      taken.add(`${step} next`);
      for (const { id, kind } of outletsOf(flow, step)) if (kind === "many") taken.add(`${step} ${id}`);
    } else if (type === "step.skipped") {
      taken.add(`${step} next`);
    } else if (type === "choice.resolved") {
      taken.add(chosen === "default" ? `${step} default` : `${step} case:${show(chosen)}`);
    } else if (type === "fork.resolved") {
      for (const { id, targets } of outletsOf(flow, step))
        if (targets.some((target) => itemsOf(data.branches as Json).includes(target))) taken.add(`${step} ${id}`);
    } else if (type === "undo.started") {
      taken.add(`${step} undo`);
    } else if (CATCHING.includes(type) && typeof caught === "string") {
      taken.add(`${typeof catcher === "string" ? cardOf(catcher) : step} catch:${caught}`);
    }
  }
  for (const id of [...visited, ...waits.map(({ step }) => step), ...heldAt])
    for (const each of [id, ...scopesAround(flow, id)]) visited.add(each);
  for (const id of visited)
    if (outletsOf(flow, id).some(({ kind, targets }) => kind === "start" && targets.some((each) => visited.has(each))))
      taken.add(`${id} start`);
  const stepsThatAre = (...states: Undoing["state"][]) =>
    new Set(undoings.filter((each) => states.includes(each.state)).map(({ step }) => cardOf(step)));
  const isLive = state === "active" || state === "paused";
  // The first that has a step says how it looks.
  const places: [Set<string | undefined>, Marking["look"], Tag][] = [
    [
      new Set(waits.filter(({ incidentId }) => incidentId !== null).map(({ step }) => step)),
      "faulty",
      { tone: "bad", text: "Incident", meaning: "has an incident" },
    ],
    [new Set(state === "failed" ? [last] : []), "faulty", { tone: "bad", text: "Failed", meaning: "failed here" }],
    [
      isLive ? stepsThatAre("undoing") : new Set(),
      "visited",
      { tone: "warn", text: "Undoing", meaning: "being undone" },
    ],
    [
      isLive ? stepsThatAre("awaited") : new Set(),
      "current",
      { tone: "warn", text: "In doubt", meaning: "its answer is awaited" },
    ],
    [stepsThatAre("due"), "visited", { tone: "warn", text: "To undo", meaning: "to be undone" }],
    [cancelledAt, "visited", { tone: "warn", text: "Cancelled", meaning: "cancelled here" }],
    [new Set(heldAt), "current", { tone: "warn", text: "Held", meaning: "held here" }],
    [
      new Set(waits.filter(({ type }) => type === "scope").map(({ step }) => step)),
      "current",
      { tone: "info", text: "Running", meaning: "running" },
    ],
    [
      new Set(waits.filter(({ undoing }) => !undoing).map(({ step }) => step)),
      "current",
      { tone: "info", text: "Waiting", meaning: "waiting here" },
    ],
  ];
  // A step that a stop or a pause keeps it from entering has been reached, but has no history.
  for (const id of [...visited]) {
    for (const outlet of outletsOf(flow, id))
      if (taken.has(`${id} ${outlet.id}`)) outlet.targets.forEach((next) => visited.add(next));
  }
  const undone = stepsThatAre("undone");
  const progress = new Map(waits.flatMap((wait) => (wait.progress ? [[wait.step, wait.progress] as const] : [])));
  return {
    step(id) {
      const times = passes.get(id) ?? 0;
      const repeats =
        times > 1 ? [{ tone: "neutral", text: `${times} ×`, meaning: `passed ${times} times` } as const] : [];
      const { done = 0, total = null } = progress.get(id) ?? {};
      const tags: Tag[] = [
        ...repeats,
        ...(total === null
          ? []
          : [
              {
                tone: "neutral",
                text: `${compact(done)} of ${compact(total)}`,
                meaning: `${number(done)} of ${number(total)} items done`,
              } as const,
            ]),
        ...(undone.has(id) ? [{ tone: "good", text: "Undone", meaning: "undone" } as const] : []),
      ];
      const [, look, tag] = places.find(([steps]) => steps.has(id)) ?? [];
      if (tag) return { look, tags: [...tags, tag] };
      return { look: visited.has(id) ? "visited" : "unvisited", tags };
    },
    edge: ({ source, outlet }) => (taken.has(`${source} ${outlet}`) ? "taken" : "unvisited"),
  };
}

/** That of the trigger which started it, if that has its own. One that was started at a step took none. */
function firstWay(flow: FlowJson, history: HistoryEvent[]): string {
  const started = history.find(({ type }) => type === "instance.started")?.data;
  if (started?.at !== undefined) return "none";
  const trigger = started?.trigger as Json | undefined;
  const own = `trigger:${show(at(trigger, "id"))}`;
  return outletsOf(flow, START).some(({ id }) => id === own) ? own : "next";
}
