import { changesBetween, isArrangement, type Change, type Fact } from "./changes";
import type { FlowJson } from "./flow";
import { at, equal, isObject, namesOf, show, type Json, type Path } from "./json";
import { fieldOf, isInFlow, lineage, liveMembers, partOf, pathTo, ROOT, SCOPE, valueOf, type Parts } from "./parts";
import { partsOf, trace, withNewParts } from "./trace";

/** For people to read. The path is that in the later flow, unless it is of something removed. */
export interface Difference {
  kind: "added" | "removed" | "changed" | "renamed" | "moved" | "reordered";
  path: Path;
  before?: Json;
  after?: Json;
}

/** A rename is one difference, and the references that follow it are none. Layout makes none either. */
export function differencesBetween(earlier: FlowJson, later: FlowJson): Difference[] {
  const known = partsOf(earlier);
  const after = trace(known, later, { byIds: true, keepsLayout: true });
  const before = withNewParts(known, after);
  const isFormerId = ({ key, about }: Change) => {
    const { owner, fields } = partOf(after, key);
    if (about !== "life" || owner?.slot !== "/formerly") return false;
    const ids = [before, after].map((parts) => partOf(parts, owner.key).name);
    return ids[0] !== ids[1] && ids.some((id) => id === fields[""]);
  };
  const order = [ROOT, ...Object.values(partOf(after, ROOT).members).flat()];
  const rank = ({ key }: Change) => order.indexOf(lineage(after, key).at(-2) ?? ROOT);
  return changesBetween(before, after)
    .filter((change) => !isFormerId(change) && !isArrangement(change))
    .sort((one, other) => rank(one) - rank(other))
    .flatMap((change) => {
      const path = pathTo(isInFlow(after, change.key) ? after : before, change.key, change.field);
      const [from, to] = [shownIn(before, change), shownIn(after, change)];
      if (change.about === "name") return { kind: "renamed", path, before: from, after: to };
      if (change.field === SCOPE) return { kind: "moved", path, before: from, after: to };
      return change.about === "order" ? { kind: "reordered", path, before: from, after: to } : inDetail(path, from, to);
    });
}

/** The fact as a flow file would have it, if the flow has the part. */
export function shownIn(parts: Parts, fact: Fact): Json | undefined {
  const { key, about, field } = fact;
  if (!isInFlow(parts, key)) return undefined;
  switch (about) {
    case "field":
      return field === SCOPE ? scopeInWords(fieldOf(parts, fact)) : fieldOf(parts, fact);
    case "life":
      return valueOf(parts, key);
    case "order":
      return liveMembers(parts, key, field)
        .map((member) => valueOf(parts, member))
        .map((item) => at(item, "name") ?? at(item, "when") ?? item);
    default:
      return partOf(parts, key)[about];
  }
}

function scopeInWords(scope: Json | undefined): string {
  return scope === undefined ? "in no scope" : `in ${show(scope)}`;
}

function inDetail(path: Path, before: Json | undefined, after: Json | undefined): Difference[] {
  if (equal(before, after)) return [];
  if (isObject(before) && isObject(after))
    return namesOf(after, before).flatMap((name) => inDetail([...path, name], at(before, name), at(after, name)));
  return [{ kind: before === undefined ? "added" : after === undefined ? "removed" : "changed", path, before, after }];
}
