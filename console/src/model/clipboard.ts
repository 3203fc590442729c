import { move, retarget } from "./commands";
import { freeId, positionOf, stepIds, stepOf, type FlowJson, type Point } from "./flow";
import { fieldsOf, isObject, withValue } from "./json";
import { parseYaml, writeYaml } from "./yaml";

const PASTE_OFFSET = 48;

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
  const offset = freeOffset(flow, copied);
  let result = flow;
  for (const [id, newId] of newIds) {
    const position = positionOf(copied, id);
    result = withValue(result, ["steps", newId], stepOf(copied, id));
    result = withValue(result, ["steps", newId, "formerly"], undefined);
    if (position) result = move(result, new Map([[newId, { x: position.x + offset, y: position.y + offset }]]));
  }
  return { flow: result, ids: [...newIds.values()] };
}

/** Far enough that no copy hides a step, such as an earlier copy. */
function freeOffset(flow: FlowJson, copied: FlowJson): number {
  const places = (of: FlowJson, offset: number) =>
    stepIds(of).flatMap((id) => {
      const position = positionOf(of, id);
      return position ? `${position.x + offset},${position.y + offset}` : [];
    });
  const taken = new Set(places(flow, 0));
  let offset = 0;
  while (places(copied, offset).some((place) => taken.has(place))) offset += PASTE_OFFSET;
  return offset;
}
