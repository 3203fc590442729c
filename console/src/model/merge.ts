import type { FlowJson } from "./flow";
import { at, equal, fieldsOf, isObject, namesOf, pointerOf, type Json, type Path } from "./json";

type Value = Json | undefined;

/** One change, as the parts of the flow that it touched, before and after. */
export interface Edit {
  before: FlowJson;
  after: FlowJson;
}

export interface Conflict {
  path: Path;
  yours: Value;
  theirs: Value;
}

export interface Patch {
  set: Record<string, Json>;
  unset: string[];
}

const COLLECTIONS = ["steps", "triggers", "layout"];
const STEP_COLLECTIONS = ["catch", "retry", "headers", "set"];

/** Undefined if nothing differs. Steps and triggers are kept whole, so that one can be put back if another removes it. */
export function editBetween(before: FlowJson, after: FlowJson): Edit | undefined {
  const differing = (of: Value, other: Value) => fieldsOf(of).filter(([name, value]) => !equal(value, at(other, name)));
  const touched = (flow: FlowJson, other: FlowJson): FlowJson =>
    Object.fromEntries(
      differing(flow, other).map(([name, value]) => [
        name,
        COLLECTIONS.includes(name) && isObject(value) ? Object.fromEntries(differing(value, at(other, name))) : value,
      ]),
    );
  return equal(before, after) ? undefined : { before: touched(before, after), after: touched(after, before) };
}

export function reversed({ before, after }: Edit): Edit {
  return { before: after, after: before };
}

/** Applies the edit to a flow that others may have changed since. Where they conflict, the edit wins. */
export function applyEdit(flow: FlowJson, edit: Edit): { flow: FlowJson; conflicts: Conflict[] } {
  const conflicts: Conflict[] = [];

  function merge(path: Path, base: Value, yours: Value, theirs: Value): Value {
    if (equal(base, yours)) return theirs;
    if (path.length === 2 && path[0] === "layout") return yours;
    const [b, y, t] = [base, yours, theirs].map((value) => (value === undefined && isCollection(path) ? {} : value));
    if (isObject(b) && isObject(y) && isObject(t)) {
      const merged = Object.fromEntries(
        namesOf(t, y).map((name) => [name, merge([...path, name], at(b, name), at(y, name), at(t, name))]),
      );
      const fields = fieldsOf(merged);
      return fields.length === 0 && isCollection(path) ? undefined : Object.fromEntries(fields);
    }
    if (Array.isArray(b) && Array.isArray(y) && Array.isArray(t) && b.length === y.length && y.length === t.length) {
      return y.map((item, i) => merge([...path, String(i)], b[i], item, t[i]) ?? null);
    }
    if (!equal(base, theirs) && !equal(yours, theirs)) conflicts.push({ path, yours, theirs });
    return yours;
  }

  return { flow: merge([], edit.before, edit.after, flow) as FlowJson, conflicts };
}

/** As small as it can be, so that the server finds it independent of as much as possible. */
export function patchBetween(before: FlowJson, after: FlowJson): Patch {
  const patch: Patch = { set: {}, unset: [] };

  function compare(path: Path, from: Value, to: Value) {
    if (equal(from, to)) return;
    if (to === undefined) {
      patch.unset.push(pointerOf(path));
    } else if (
      isObject(to) &&
      (isObject(from) || (from === undefined && isCollection(path) && namesOf(to).length > 0))
    ) {
      for (const name of namesOf(from, to)) compare([...path, name], at(from, name), at(to, name));
    } else {
      patch.set[pointerOf(path)] = to;
    }
  }

  compare([], before, after);
  return patch;
}

/** A map that means the same empty as absent, so that two authors can each add its first entry. */
function isCollection(path: Path): boolean {
  const name = path.at(-1) ?? "";
  return path.length === 1
    ? COLLECTIONS.includes(name)
    : path.length === 3 && path[0] === "steps" && STEP_COLLECTIONS.includes(name);
}
