import type { DraftEdit } from "../api/types";
import { changesBetween, isArrangement, type Fact } from "../model/changes";
import type { Difference } from "../model/differences";
import { ownerOf, type FlowJson } from "../model/flow";
import { isWithin, type Path } from "../model/json";
import { pathTo, SCOPE } from "../model/parts";
import { patched, type Patch } from "../model/patch";
import { partsOf, trace, withNewParts } from "../model/trace";

/** Something that an author has changed, at the path that it has now. */
export interface Touch {
  author: string;
  about: Fact["about"] | "scope";
  path: Path;
}

/** Goes through the edits since `base`, so that what was changed and then renamed or moved keeps its author. */
export function touchesOf(base: FlowJson, edits: DraftEdit[]): Touch[] {
  let [flow, parts] = [base, partsOf(base)];
  const made = edits.flatMap((edit) => {
    const [since, before] = [flow, parts];
    flow = patched(flow, edit as Patch);
    parts = trace(before, flow, { since, revives: true, keepsLayout: true });
    const { author } = edit;
    return author === null
      ? []
      : changesBetween(withNewParts(before, parts), parts).map((change) => ({ ...change, author }));
  });
  return made
    .filter((change) => !isArrangement(change))
    .map(({ author, about, key, field }) => ({
      author,
      about: field === SCOPE ? "scope" : about,
      path: pathTo(parts, key, field),
    }));
}

/** The differences that are about a part as a whole, and the touch that makes each. */
const MADE_BY = new Map<Difference["kind"], Touch["about"]>([
  ["renamed", "name"],
  ["moved", "scope"],
  ["reordered", "order"],
]);

export function authorsOf({ kind, path }: Difference, touches: Touch[]): string[] {
  const made = ({ about, path: touched }: Touch) => {
    // A step in a scope has differences of its own.
    if (ownerOf(touched) !== ownerOf(path)) return false;
    if (MADE_BY.has(kind))
      return about === MADE_BY.get(kind) && touched.length === path.length && isWithin(path, touched);
    return about === "field" || about === "life"
      ? isWithin(touched, path) || (about === "field" && isWithin(path, touched))
      : kind === "added" && isWithin(touched, path);
  };
  return [...new Set(touches.filter(made).map(({ author }) => author))];
}
