// Each command gives a changed copy of a flow. What is saved and undone is the difference.
import { STEP_KINDS } from "../steps/kinds";
import { allowsCatch, type StepType } from "../steps/schema";
import {
  freeId,
  kindOf,
  outletsOf,
  START,
  stepIds,
  stepOf,
  typeOf,
  type CatchCause,
  type FlowJson,
  type Outlet,
  type Point,
  type TriggerKind,
} from "./flow";
import { at, itemsOf, namesOf, pathOf, withFieldRenamed, withValue, type JsonObject, type Path } from "./json";

const NEW_CATCHES: Record<CatchCause, [string, JsonObject]> = {
  time: ["timeout", { after: "1h" }],
  event: ["on-event", { event: "" }],
  error: ["on-error", { error: "*" }],
  failed: ["on-failure", { failed: true }],
};
const NEW_TRIGGERS: Record<TriggerKind, [string, JsonObject]> = {
  event: ["on-event", { event: "" }],
  cron: ["schedule", { cron: "0 9 * * MON-FRI" }],
};

/** A flow's first step is its start. */
export function addStep(flow: FlowJson, type: StepType, position: Point): { flow: FlowJson; id: string } {
  const id = freeId(type, stepIds(flow));
  const added = move(withValue(flow, ["steps", id], { type, ...STEP_KINDS[type].blank }), new Map([[id, position]]));
  return { flow: stepIds(flow).length === 0 ? { ...added, start: id } : added, id };
}

export function addCatch(flow: FlowJson, step: string, cause: CatchCause): FlowJson {
  const [name, fields] = NEW_CATCHES[cause];
  const path = ["steps", step, "catch"];
  const type = typeOf(stepOf(flow, step));
  const interrupt =
    cause === "time" && allowsCatch(type, "reminder") && !allowsCatch(type, "deadline") ? { interrupt: false } : {};
  return withValue(flow, [...path, freeId(name, namesOf(at(flow, ...path)))], { ...fields, ...interrupt });
}

export function addTrigger(flow: FlowJson, kind: TriggerKind): FlowJson {
  const [name, fields] = NEW_TRIGGERS[kind];
  return withValue(flow, ["triggers", freeId(name, namesOf(flow.triggers))], fields);
}

export function move(flow: FlowJson, positions: ReadonlyMap<string, Point>): FlowJson {
  const moved = [...positions].map(([id, { x, y }]) => [id, { x: Math.round(x), y: Math.round(y) }] as const);
  return { ...flow, layout: { ...(flow.layout as JsonObject | undefined), ...Object.fromEntries(moved) } };
}

export function connect(flow: FlowJson, source: string, outletId: string, target: string): FlowJson {
  const outlet = outletsOf(flow, source).find(({ id }) => id === outletId);
  if (!outlet || stepOf(flow, target) === undefined || outlet.targets.includes(target)) return flow;
  return withTargets(flow, outlet, outlet.kind === "many" ? [...outlet.targets, target] : [target]);
}

export function disconnect(flow: FlowJson, source: string, outletId: string, target: string): FlowJson {
  const outlet = outletsOf(flow, source).find(({ id }) => id === outletId);
  return outlet
    ? withTargets(
        flow,
        outlet,
        outlet.targets.filter((other) => other !== target),
      )
    : flow;
}

export function removeSteps(flow: FlowJson, ids: string[]): FlowJson {
  const unlinked = retarget(flow, (target) => (ids.includes(target) ? undefined : target));
  return ids
    .filter((id) => id !== START)
    .reduce((rest, id) => withValue(withValue(rest, ["steps", id], undefined), ["layout", id], undefined), unlinked);
}

/** An id that no version has had needs no entry in `formerly`, as no instance can stand there. */
export function renameStep(flow: FlowJson, from: string, to: string, wasPublished: boolean): FlowJson {
  const formerly = [...itemsOf(at(stepOf(flow, from), "formerly")), ...(wasPublished ? [from] : [])].filter(
    (id, i, all) => id !== to && all.indexOf(id) === i,
  );
  const linked = retarget(flow, (target) => (target === from ? to : target));
  const renamed = renameField(renameField(linked, ["steps"], from, to), ["layout"], from, to);
  return withValue(renamed, ["steps", to, "formerly"], formerly.length > 0 ? formerly : undefined);
}

export function renameField(flow: FlowJson, path: Path, from: string, to: string): FlowJson {
  const fields = at(flow, ...path);
  return fields === undefined ? flow : withValue(flow, path, withFieldRenamed(fields, from, to));
}

/** Changes every reference to a step, or with `undefined` removes it. */
export function retarget(flow: FlowJson, change: (target: string) => string | undefined): FlowJson {
  let result = flow;
  for (const id of [START, ...stepIds(flow)]) {
    for (const outlet of outletsOf(flow, id)) {
      if (outlet.targets.some((target) => change(target) !== target)) {
        result = withTargets(
          result,
          outlet,
          outlet.targets.flatMap((target) => change(target) ?? []),
        );
      }
    }
    // A step may also name one that none of its ways leads to.
    for (const link of kindOf(stepOf(flow, id))?.shape.links ?? []) {
      const path = ["steps", id, ...pathOf(link)];
      const target = at(flow, ...path);
      if (typeof target === "string" && change(target) !== target) result = withValue(result, path, change(target));
    }
  }
  return result;
}

function withTargets(flow: FlowJson, outlet: Outlet, targets: string[]): FlowJson {
  return withValue(flow, outlet.path, outlet.kind === "many" && targets.length > 0 ? targets : targets[0]);
}
