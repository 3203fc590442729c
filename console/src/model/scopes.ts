// Commands that take steps into and out of scopes. A line that then crosses a frame is kept, as a problem to be mended.
import { addStep, retarget } from "./commands";
import { mayName, outletsOf, ownerOf, START, typeOf, undoneBy, type FlowJson } from "./flow";
import { at, isWithin, textOf, withValue } from "./json";
import { outermost, scopeOf, splitPath, stepIds, stepOf, stepPath, withInner } from "./nesting";

/** The scopes that those steps could be moved into. */
export function scopesFor(flow: FlowJson, ids: string[]): string[] {
  const own = new Set(withInner(flow, ids));
  return stepIds(flow).filter((id) => typeOf(stepOf(flow, id)) === "scope" && !own.has(id));
}

/** Without a scope, they go to the top level. */
export function moveInto(flow: FlowJson, ids: string[], scope: string | undefined): FlowJson {
  const moved = outermost(flow, ids).filter((id) => scopeOf(flow, id) !== scope);
  if (moved.length === 0 || (scope !== undefined && !scopesFor(flow, ids).includes(scope))) return flow;
  const nested = moved.reduce(
    (rest, id) =>
      withValue(
        withValue(rest, stepPath(flow, id), undefined),
        [...stepPath(flow, scope), "steps", id],
        stepOf(flow, id),
      ),
    flow,
  );
  const entry = entryOf(flow, moved);
  const hasStart = at(flow, ...stepPath(flow, scope), "start") !== undefined;
  const started = scope === undefined || entry === undefined || hasStart ? nested : startedAt(nested, scope, entry);
  // A start that has left gives way to the step after it.
  return retarget(started, (target, path) => {
    if (splitPath(path).rest[0] !== "start" || !moved.includes(target) || mayName(started, path, target)) return target;
    const next = textOf(at(stepOf(flow, target), "next"));
    return next !== undefined && mayName(started, path, next) ? next : undefined;
  });
}

/** A new scope takes the place of the steps, which bring those that undo them. */
export function wrap(flow: FlowJson, ids: string[]): { flow: FlowJson; id: string } {
  const chosen = outermost(flow, ids);
  const outer = scopeOf(flow, chosen[0] ?? "");
  const inner = [...chosen, ...chosen.flatMap((id) => textOf(at(stepOf(flow, id), "undo")) ?? [])];
  const { flow: added, id } = addStep(flow, "scope", undefined, outer);
  const wrapped = moveInto(added, inner, id);
  const exit = chosen
    .flatMap((each) => outletsOf(flow, each))
    .flatMap(({ kind, targets }) => (kind === "one" || kind === "many" ? targets : []))
    .find((target) => !inner.includes(target) && scopeOf(flow, target) === outer);
  if (exit === undefined) {
    // A path that ended among the steps now ends after the scope.
    if (!chosen.some((each) => typeOf(stepOf(flow, each)) === "end")) return { flow: wrapped, id };
    const after = addStep(wrapped, "end", undefined, outer);
    return { flow: withValue(after.flow, [...stepPath(wrapped, id), "next"], after.id), id };
  }
  const ended = addStep(wrapped, "end", undefined, id);
  const path = stepPath(wrapped, id);
  const closed = retarget(ended.flow, (target, from) =>
    target === exit &&
    isWithin(from, path) &&
    scopeOf(wrapped, ownerOf(from) ?? "") === id &&
    !mayName(wrapped, from, exit)
      ? ended.id
      : target,
  );
  return { flow: withValue(closed, [...path, "next"], exit), id };
}

/** The step at which a path comes into the group. */
function entryOf(flow: FlowJson, group: string[]): string | undefined {
  const targetsFrom = (ids: string[]) => ids.flatMap((id) => outletsOf(flow, id).flatMap(({ targets }) => targets));
  const fromOutside = targetsFrom([START, ...stepIds(flow)].filter((id) => !group.includes(id)));
  const fromInside = targetsFrom(group);
  const possible = group.filter((id) => !undoneBy(flow, id).some((undone) => group.includes(undone)));
  return (
    possible.find((id) => fromOutside.includes(id)) ?? possible.find((id) => !fromInside.includes(id)) ?? possible[0]
  );
}

/** What led to the step from outside now leads to its scope. */
function startedAt(flow: FlowJson, scope: string, entry: string): FlowJson {
  const led = retarget(flow, (target, path) =>
    target === entry && ownerOf(path) !== scope && !mayName(flow, path, entry) && mayName(flow, path, scope)
      ? scope
      : target,
  );
  const path = stepPath(flow, scope);
  const next = textOf(at(stepOf(flow, entry), "next"));
  // A scope that led to the step goes on where the step did.
  const onward = at(flow, ...path, "next") === entry ? withValue(led, [...path, "next"], next) : led;
  return withValue(onward, [...path, "start"], entry);
}
