import { move, retarget } from "./commands";
import { freeId, positionOf, stepIds, stepOf, type FlowJson, type Point } from "./flow";
import { fieldsOf, isObject, withValue } from "./json";
import { parseYaml, writeYaml } from "./yaml";

/** The steps as part of a flow file, so that they can also be pasted into an editor or another flow. */
export function copySteps(flow: FlowJson, ids: string[], positions: ReadonlyMap<string, Point>): string {
  const steps = Object.fromEntries(fieldsOf(flow.steps).filter(([id]) => ids.includes(id)));
  return writeYaml(move({ steps }, new Map([...positions].filter(([id]) => Object.hasOwn(steps, id)))));
}

/** The copies keep the connections among themselves. Undefined if the text has no steps. */
export function pasteSteps(flow: FlowJson, text: string): { flow: FlowJson; ids: string[] } | undefined {
  const parsed = parseYaml(text);
  if (parsed.errors || !isObject(parsed.value) || stepIds(parsed.value).length === 0) return undefined;
  const newIds = new Map<string, string>();
  for (const id of stepIds(parsed.value)) newIds.set(id, freeId(id, [...stepIds(flow), ...newIds.values()]));
  const copied = retarget(parsed.value, (target) => newIds.get(target));
  let result = flow;
  for (const [id, newId] of newIds) {
    const position = positionOf(copied, id);
    result = withValue(result, ["steps", newId], stepOf(copied, id));
    result = withValue(result, ["steps", newId, "formerly"], undefined);
    if (position) result = move(result, new Map([[newId, position]]));
  }
  return { flow: result, ids: [...newIds.values()] };
}
