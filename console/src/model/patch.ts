import { columnsOf } from "./columns";
import type { FlowJson } from "./flow";
import { at, equal, isObject, isWithin, namesOf, pathOf, pointerOf, withValue, type Json, type Path } from "./json";
import { stepsIn } from "./nesting";
import { SHAPES, type Kind } from "./parts";

/** An edit as the server takes it. */
export interface Patch {
  set: Record<string, Json>;
  unset: string[];
}

/** Sets each field that differs, whole, so that the server finds the rest independent and mixes no two values. */
export function patchBetween(before: FlowJson, after: FlowJson): Patch {
  const patch: Patch = { set: {}, unset: [] };

  /** `field` is the place of `path` within a part of that kind. */
  function compare(path: Path, kind: Kind, field: string) {
    const [from, to] = [at(before, ...path), at(after, ...path)];
    if (equal(from, to)) return;
    const { isValue, members, groups } = SHAPES[kind];
    const memberKind = members?.[field];
    // Two authors can each add the first entry of a map.
    const isMap = memberKind !== undefined || groups?.includes(field) === true || pointerOf(path) === "/layout";
    const isPart = field === "" && !isValue && isObject(from);
    if (to === undefined) {
      patch.unset.push(pointerOf(path));
    } else if (isObject(to) && (isPart || (isMap && namesOf(to).length > 0 && isObject(from ?? {})))) {
      for (const name of namesOf(from, to))
        compare([...path, name], memberKind ?? kind, memberKind ? "" : field + pointerOf([name]));
    } else {
      patch.set[pointerOf(path)] = to;
    }
  }

  compare([], "flow", "");
  return withColumnOrder(patch, before, after);
}

/** Only a map that is set whole gets its fields in another order. */
function withColumnOrder(patch: Patch, before: FlowJson, after: FlowJson): Patch {
  const tables = stepsIn(after).filter(({ step }) => columnsOf(step));
  const result = tables.length > 0 ? patched(before, patch) : after;
  const wholes = tables
    .filter(({ path, step }) => !equal(columnsOf(step), columnsOf(at(result, ...path))))
    .flatMap(({ path }) => ["inputs", "rules", "otherwise"].map((name) => [...path, name]))
    .filter((path) => at(after, ...path) !== undefined);
  const isOutside = (pointer: string) => !wholes.some((path) => isWithin(pathOf(pointer), path));
  return {
    set: Object.fromEntries([
      ...Object.entries(patch.set).filter(([pointer]) => isOutside(pointer)),
      ...wholes.map((path) => [pointerOf(path), at(after, ...path) ?? null] as const),
    ]),
    unset: patch.unset.filter(isOutside),
  };
}

/** As the server applies it: parents before their fields, and of a list the last items first. */
export function patched(flow: FlowJson, { set, unset }: Patch): FlowJson {
  const sets = Object.entries(set).sort(([a], [b]) => pathOf(a).length - pathOf(b).length);
  const unsets = unset.toSorted((a, b) => b.localeCompare(a, "en", { numeric: true }));
  return [...sets, ...unsets.map((pointer) => [pointer, undefined] as const)].reduce((sum, [pointer, value]) => {
    const path = pathOf(pointer).map((name, i, all) => {
      const outer = at(sum, ...all.slice(0, i));
      return name === "-" && Array.isArray(outer) ? String(outer.length) : name;
    });
    return withValue(sum, path, value);
  }, flow);
}
