import type { Draft, DraftEdit } from "../../api/types";
import { changesBetween, isArrangement, isRemoval, reversed, unitsOf, type Change } from "../../model/changes";
import type { FlowJson } from "../../model/flow";
import { merge } from "../../model/merge";
import { lineage, linksIn, partOf, pathTo, scopeKeys, targetOf, type Key, type Parts } from "../../model/parts";
import { patched, type Patch } from "../../model/patch";
import { trace, withNewParts } from "../../model/trace";
import { placeOf } from "../../publish/places";
import type { DraftServer, DraftState, News } from "./state";

export type Revision = Pick<DraftEdit, "revision" | "kind" | "author" | "id" | "set" | "unset">;

/** Those of the revisions between the two that the history still has. */
export async function revisionsBetween(server: DraftServer, known: number, newest: number): Promise<Revision[]> {
  const revisions: Revision[] = [];
  for (let last = known; last < newest; last = revisions.at(-1)?.revision ?? newest) {
    const page = await server.history(last);
    if (page.length === 0) break;
    revisions.push(...page);
  }
  return revisions.filter(({ revision }) => revision <= newest);
}

/**
 * Takes the saved draft to a newer one. It goes one revision at a time, since what a part has become is plain from one
 * to the next, and may not be over several. `open` are the parts that the author is looking at.
 */
export function advanced(state: DraftState, draft: Draft, revisions: Revision[], open: Key[]): DraftState {
  let { parts } = state.saved;
  let flow = state.saved.draft.flow as FlowJson;
  let { queue, news } = state;
  const isWhole = revisions.length === draft.revision - state.saved.draft.revision;
  for (const revision of revisions) {
    const own = queue.find((edit) => edit.id === revision.id || edit.revision === revision.revision);
    const before = parts;
    if (own) parts = merge(parts, own.changes).parts;
    if (isWhole) {
      const since = own ? undefined : flow;
      flow = revision.revision === draft.revision ? (draft.flow as FlowJson) : patched(flow, revision as Patch);
      parts = trace(parts, flow, { since, revives: true });
    }
    queue = queue.filter((edit) => edit !== own);
    news = [...news, ...(own ? newsOfNames(parts, own.changes) : newsOf(revision, before, parts, state, open))];
  }
  if (!isWhole) parts = trace(parts, draft.flow as FlowJson, { revives: true });
  return { ...state, saved: { draft, parts }, queue, news, isGone: false };
}

function newsOfNames(parts: Parts, changes: Change[]): News[] {
  return changes.flatMap(({ key, about }) => {
    const { name = "", wanted } = partOf(parts, key);
    return wanted !== undefined && (about === "life" || about === "name")
      ? { text: `Someone else took the name ${wanted} first, so yours is ${name}.` }
      : [];
  });
}

function newsOf({ kind, author }: Revision, before: Parts, after: Parts, state: DraftState, open: Key[]): News[] {
  const who = author ?? "Someone";
  const changes = changesBetween(withNewParts(before, after), after);
  if (kind === "discarded") {
    const text = `${who} has discarded the draft's edits.`;
    return changes.length > 0 ? [{ text, remedy: reversed(changes) }] : [];
  }
  if (!changes.some(isRemoval)) return [];
  const concerned = new Set([...open, ...partsWorkedOn(before, state)]);
  const units = unitsOf(after, changes);
  return units.flatMap((unit) => {
    // A branch goes with the step that it leads to, and a step with its scope.
    const removals = unit.filter(isRemoval).map(({ key }) => key);
    const steps = removals.filter((key) => partOf(after, key).kind === "step");
    const named = steps.find((key) => !scopeKeys(after, key).some((scope) => steps.includes(scope))) ?? removals[0];
    return named !== undefined && [named, ...steps].some((key) => concerned.has(key))
      ? { text: `${who} has removed ${placeOf(pathTo(before, named))}.`, remedy: reversed(unit) }
      : [];
  });
}

/** Those that the author has changed, typed in or led to. */
function partsWorkedOn(parts: Parts, { undoable, queue, unread }: DraftState): Key[] {
  const changes = [...undoable, ...queue].flatMap((edit) => edit.changes).filter((change) => !isArrangement(change));
  return [
    ...[...changes, ...unread].flatMap(({ key }) => lineage(parts, key)),
    ...changes.flatMap(({ key, about, field, after }) =>
      about === "life"
        ? linksIn(parts, key).map(({ target }) => target)
        : (targetOf(partOf(parts, key), field, after) ?? []),
    ),
  ];
}
