import type { HistoryEvent, Instance } from "../api/types";
import type { Marking, Markings, Tag } from "../diagram/graph";
import { outletsOf, START, stepIds, stepOf, type FlowJson } from "../model/flow";
import { at, itemsOf, show, type Json } from "../model/json";

/** Where an instance has been and stands, on the diagram of its version. */
export function pathMarkings(flow: FlowJson, history: HistoryEvent[], { state, waits, heldAt }: Instance): Markings {
  const currentIds = new Map(
    stepIds(flow).flatMap((id) =>
      itemsOf(at(stepOf(flow, id), "formerly")).map((former) => [show(former), id] as const),
    ),
  );
  const passes = new Map<string, number>();
  const taken = new Set([`${START} next`]);
  const visited = new Set([START]);
  const cancelledAt = new Set<string>();
  let lastFinished: string | undefined;
  for (const { type, step: recorded, data } of history) {
    if (recorded === null) continue;
    const step = stepOf(flow, recorded) === undefined ? (currentIds.get(recorded) ?? recorded) : recorded;
    const [caught, chosen] = ["catch", "case"].map((name) => at(data as Json, name));
    visited.add(step);
    if (type === "step.interrupted" && data.cause === "cancel") cancelledAt.add(step);
    if (type === "step.finished") {
      lastFinished = step;
      passes.set(step, (passes.get(step) ?? 0) + 1);
      taken.add(`${step} next`);
      for (const { id, kind } of outletsOf(flow, step)) if (kind === "many") taken.add(`${step} ${id}`);
    } else if (type === "choice.resolved") {
      taken.add(chosen === "default" ? `${step} default` : `${step} case:${show(chosen)}`);
    } else if (["step.interrupted", "timer.fired", "event.received"].includes(type) && typeof caught === "string") {
      taken.add(`${step} catch:${caught}`);
    }
  }
  // The first that has a step says how it looks.
  const places: [Set<string | undefined>, Marking["look"], Tag][] = [
    [
      new Set(waits.filter(({ incidentId }) => incidentId !== null).map(({ step }) => step)),
      "faulty",
      { tone: "bad", text: "Incident", meaning: "has an incident" },
    ],
    [
      new Set(state === "failed" ? [lastFinished] : []),
      "faulty",
      { tone: "bad", text: "Failed", meaning: "failed here" },
    ],
    [cancelledAt, "visited", { tone: "warn", text: "Cancelled", meaning: "cancelled here" }],
    [new Set(heldAt), "current", { tone: "warn", text: "Held", meaning: "held here" }],
    [new Set(waits.map(({ step }) => step)), "current", { tone: "info", text: "Waiting", meaning: "waiting here" }],
  ];
  // A step that a stop or a pause keeps it from entering has been reached, but has no history.
  for (const id of [...visited]) {
    for (const outlet of outletsOf(flow, id))
      if (taken.has(`${id} ${outlet.id}`)) outlet.targets.forEach((next) => visited.add(next));
  }
  return {
    step(id) {
      const times = passes.get(id) ?? 0;
      const repeats =
        times > 1 ? [{ tone: "neutral", text: `${times} ×`, meaning: `passed ${times} times` } as const] : [];
      const [, look, tag] = places.find(([steps]) => steps.has(id)) ?? [];
      if (tag) return { look, tags: [...repeats, tag] };
      return { look: visited.has(id) ? "visited" : "unvisited", tags: repeats };
    },
    edge: ({ source, outlet }) => (taken.has(`${source} ${outlet}`) ? "taken" : "unvisited"),
  };
}
