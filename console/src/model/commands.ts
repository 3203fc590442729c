// Each command gives a changed copy of a flow. What is saved and undone is the difference.
import { STEP_KINDS } from "../steps/kinds";
import { allowsCatch, type StepType } from "../steps/schema";
import {
  cardPath,
  catcherOf,
  freeId,
  kindOf,
  outletsOf,
  START,
  type CatchCause,
  type FlowJson,
  type Point,
  type TriggerKind,
} from "./flow";
import { at, equal, itemsOf, namesOf, pathOf, pointerOf, withFieldRenamed, withValue } from "./json";
import type { Json, JsonObject, Path } from "./json";
import { outermost, stepIds, stepOf, stepPath, withInner } from "./nesting";

const NEW_CATCHES: Record<CatchCause, [string, JsonObject]> = {
  time: ["timeout", { after: "1h" }],
  event: ["on-event", { event: "" }],
  condition: ["on-condition", { when: "" }],
  error: ["on-error", { error: "*" }],
  failed: ["on-failure", { failed: true }],
};
const NEW_TRIGGERS: Record<TriggerKind, [string, JsonObject]> = {
  event: ["on-event", { event: "" }],
  cron: ["schedule", { cron: "0 9 * * MON-FRI" }],
  every: ["interval", { every: "1h" }],
  at: ["once", { at: "" }],
};

/** The first step of a flow or a scope is its start. */
export function addStep(
  flow: FlowJson,
  type: StepType,
  position: Point | undefined,
  scope?: string,
): { flow: FlowJson; id: string } {
  const id = freeId(type, stepIds(flow));
  const holder = stepPath(flow, scope);
  const added = withValue(flow, [...holder, "steps", id], { type, ...STEP_KINDS[type].blank });
  const placed = position ? move(added, new Map([[id, position]])) : added;
  const isFirst = namesOf(at(flow, ...holder, "steps")).length === 0;
  return { flow: isFirst ? withValue(placed, [...holder, "start"], id) : placed, id };
}

export function addCatch(flow: FlowJson, step: string, cause: CatchCause): FlowJson {
  const [name, fields] = NEW_CATCHES[cause];
  const path = [...cardPath(flow, step), "catch"];
  const type = catcherOf(flow, step);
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
  const value = outlet.kind === "many" ? [...itemsOf(at(flow, ...outlet.path)), target] : target;
  return withValue(flow, outlet.path, value);
}

export function disconnect(flow: FlowJson, source: string, outletId: string, target: string): FlowJson {
  const outlet = outletsOf(flow, source).find(({ id }) => id === outletId);
  return outlet ? relinked(flow, outlet.path, (other) => (other === target ? undefined : other)) : flow;
}

/** A scope goes with all that is in it. */
export function removeSteps(flow: FlowJson, ids: string[]): FlowJson {
  const gone = new Set(withInner(flow, ids));
  return [...outermost(flow, ids).map((id) => stepPath(flow, id)), ...[...gone].map((id) => ["layout", id])].reduce(
    (rest, path) => withValue(rest, path, undefined),
    retarget(flow, (target) => (gone.has(target) ? undefined : target)),
  );
}

/** An id that no version has had needs no entry in `formerly`, as no instance can stand there. */
export function renameStep(flow: FlowJson, from: string, to: string, wasPublished: boolean): FlowJson {
  const formerly = [...itemsOf(at(stepOf(flow, from), "formerly")), ...(wasPublished ? [from] : [])].filter(
    (id, i, all) => id !== to && all.indexOf(id) === i,
  );
  const linked = retarget(flow, (target) => (target === from ? to : target));
  const steps = stepPath(flow, from).slice(0, -1);
  const renamed = renameField(renameField(linked, steps, from, to), ["layout"], from, to);
  return withValue(renamed, [...steps, to, "formerly"], formerly.length > 0 ? formerly : undefined);
}

export function renameField(flow: FlowJson, path: Path, from: string, to: string): FlowJson {
  const fields = at(flow, ...path);
  return fields === undefined ? flow : withValue(flow, path, withFieldRenamed(fields, from, to));
}

/** Changes every reference to a step, or with `undefined` removes it. `path` is where the reference is. */
export function retarget(flow: FlowJson, change: (target: string, path: Path) => string | undefined): FlowJson {
  const paths = [START, ...stepIds(flow)].flatMap((id) => {
    const outlets = outletsOf(flow, id);
    // A step may also name one that none of its ways leads to.
    const links = (kindOf(stepOf(flow, id))?.shape.links ?? []).map((link) => [...stepPath(flow, id), ...pathOf(link)]);
    // A list comes last, since taking an item out moves the others.
    const lists = outlets.filter(({ kind }) => kind === "many");
    const all = [...links, ...[...outlets.filter((each) => !lists.includes(each)), ...lists].map(({ path }) => path)];
    return [...new Map(all.map((path) => [pointerOf(path), path])).values()];
  });
  return paths.reduce((result, path) => relinked(result, path, (target) => change(target, path)), flow);
}

/** The field names one step, or is a list in which some items do. */
function relinked(flow: FlowJson, path: Path, change: (target: string) => string | undefined): FlowJson {
  const before = at(flow, ...path);
  const changed = (item: Json | undefined) => (typeof item === "string" ? change(item) : item);
  const after = Array.isArray(before) ? before.map(changed).filter((item) => item !== undefined) : changed(before);
  if (equal(before, after)) return flow;
  return withValue(flow, path, equal(after, []) ? undefined : after);
}
