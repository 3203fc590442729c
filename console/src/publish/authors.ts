import type { DraftEdit } from "../api/types";
import { changesBetween, type Fact } from "../model/changes";
import type { Difference } from "../model/differences";
import type { FlowJson } from "../model/flow";
import { isWithin, type Path } from "../model/json";
import { pathTo } from "../model/parts";
import { patched, type Patch } from "../model/patch";
import { partsOf, trace, withNewParts } from "../model/trace";

/** Something that an author has changed, at the path that it has now. */
export interface Touch {
  author: string;
  about: Fact["about"];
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
  return made.map(({ author, about, key, field }) => ({ author, about, path: pathTo(parts, key, field) }));
}

export function authorsOf({ kind, path }: Difference, touches: Touch[]): string[] {
  const made = ({ about, path: touched }: Touch) => {
    if (kind === "renamed" || kind === "reordered")
      return (
        about === (kind === "renamed" ? "name" : "order") && touched.length === path.length && isWithin(path, touched)
      );
    return about === "name" || about === "order"
      ? kind === "added" && isWithin(touched, path)
      : isWithin(touched, path) || (about === "field" && isWithin(path, touched));
  };
  return [...new Set(touches.filter(made).map(({ author }) => author))];
}
