import { move, renameField, retarget } from "./commands";
import { freeId, positionOf, type FlowJson, type Point } from "./flow";
import { at, fieldsOf, isObject, namesOf, withValue } from "./json";
import { outermost, stepIds, stepOf, stepPath, stepsIn, withInner } from "./nesting";
import { parseYaml, writeYaml } from "./yaml";

/** The steps as part of a flow file, so that they can also be pasted into an editor or another flow. */
export function copySteps(flow: FlowJson, ids: string[], positions: ReadonlyMap<string, Point>): string {
  const steps = Object.fromEntries(outermost(flow, ids).map((id) => [id, stepOf(flow, id)]));
  const all = withInner(flow, ids);
  return writeYaml(move({ steps }, new Map([...positions].filter(([id]) => all.includes(id)))));
}

/** The copies keep the connections among themselves. `ids` are the outermost. Undefined if the text has no steps. */
export function pasteSteps(
  flow: FlowJson,
  text: string,
  scope?: string,
): { flow: FlowJson; ids: string[] } | undefined {
  const parsed = parseYaml(text);
  if (parsed.errors || !isObject(parsed.value) || stepIds(parsed.value).length === 0) return undefined;
  const originals = parsed.value;
  const newIds = new Map<string, string>();
  for (const id of stepIds(originals)) {
    // Nor may it take the id of a copy that has yet to be renamed.
    const others = stepIds(originals).filter((other) => other !== id);
    newIds.set(id, freeId(id, [...stepIds(flow), ...others, ...newIds.values()]));
  }
  // Inner steps first, while the paths to them still hold.
  const copies = stepsIn(originals).reduceRight(
    (rest, { id, path }) =>
      renameField(withValue(rest, [...path, "formerly"], undefined), path.slice(0, -1), id, newIds.get(id) ?? id),
    retarget(originals, (target) => newIds.get(target)),
  );
  const holder = stepPath(flow, scope);
  const ids = namesOf(copies.steps);
  const isFirst = scope !== undefined && at(flow, ...holder, "start") === undefined;
  const pasted = fieldsOf(copies.steps).reduce(
    (sum, [id, step]) => withValue(sum, [...holder, "steps", id], step),
    isFirst ? withValue(flow, [...holder, "start"], ids[0]) : flow,
  );
  const positions = [...newIds].flatMap(([id, newId]) => {
    const position = positionOf(originals, id);
    return position ? [[newId, position] as const] : [];
  });
  return { flow: positions.length > 0 ? move(pasted, new Map(positions)) : pasted, ids };
}
