import { agree, applied, contentsOf, factOf, isAddition, isArrangement, isRemoval, isRepeat } from "./changes";
import { unitsOf, type Change } from "./changes";
import { freeId, freeName } from "./flow";
import { equal } from "./json";
import { isBare, isInFlow, lineage, linksIn, liveMembers, partOf, ROOT, SCOPE, scopeKeys, targetOf } from "./parts";
import type { Address, Key, Parts } from "./parts";

export interface Merged {
  parts: Parts;
  /** The changes that were made. */
  made: Change[];
  /** Those that would have undone another's work, or been lost in it. */
  clashing: Change[][];
}

/** Makes as much of an edit as it can, in a flow that others may have changed since. */
export function merge(known: Parts, changes: Change[]): Merged {
  const units = unitsOf(known, changes)
    .map((unit) => unit.filter((change) => isStillToDo(known, change, unit)))
    .filter((unit) => unit.length > 0);
  let free = units.filter((unit) => !unit.some((change) => isOvertaken(known, change)));
  for (;;) {
    const parts = applied(known, free.flat());
    const sound = free.filter((unit) => !unit.some((change) => breaks(known, parts, change)));
    if (sound.length === free.length) {
      const made = changes.filter((change) => sound.some((unit) => unit.includes(change)));
      return { parts: withFreeNames(parts, made), made, clashing: units.filter((unit) => !sound.includes(unit)) };
    }
    free = sound;
  }
}

/** Makes the changes over whatever they clash with, and puts back what they need. */
export function insist(known: Parts, changes: Change[]): Parts {
  const changed = untangled(applied(known, changes), changes);
  const needed = changes
    .filter((change) => !isRemoval(change))
    .flatMap((change) => [...lineage(changed, change.key), ...targetsOf(changed, change)])
    .flatMap((key) => [key, ...scopeKeys(changed, key)]);
  const revived = [...new Set(needed)].filter((key) => !partOf(changed, key).isLive).map((key) => life(key, true));
  const whole = applied(changed, revived);
  const rivals = [...changes, ...revived].flatMap((change) => rivalOf(whole, change) ?? []);
  const loose = linksIn(whole, ROOT).filter(({ target }) => !partOf(whole, target).isLive);
  const tidied = applied(whole, [
    ...rivals.map((key) => life(key, false)),
    ...loose.map((link) => untied(whole, link)),
  ]);
  return withFreeNames(tidied, [...changes, ...revived]);
}

function life(key: Key, after: boolean): Change {
  return { key, about: "life", field: "", after };
}

/** What becomes of a field that leads to a removed step. A step whose scope has gone is kept, in the next one out. */
function untied(parts: Parts, { key, field }: Address): Change {
  if (isBare(partOf(parts, key))) return life(key, false);
  const outer = field === SCOPE ? scopeKeys(parts, key).find((scope) => partOf(parts, scope).isLive) : undefined;
  return { key, about: "field", field, after: outer === undefined ? undefined : { step: outer } };
}

/** Where two scopes have each been put into the other, the one that these changes moved stays inside. */
function untangled(known: Parts, changes: Change[]): Parts {
  return changes.reduce((parts, { key }) => {
    const around = scopeKeys(parts, key);
    return around.includes(key) ? applied(parts, [{ key: around.at(-2) ?? key, about: "field", field: SCOPE }]) : parts;
  }, known);
}

export function isOvertaken(parts: Parts, change: Change): boolean {
  const { key, about, before } = change;
  if (isArrangement(change)) return false;
  if (about === "life") return isRemoval(change) && !equal(contentsOf(parts, key), change.contents);
  return !agree(change, factOf(parts, change), before) && !(about === "name" && partOf(parts, key).wanted === before);
}

function isStillToDo(parts: Parts, change: Change, unit: Change[]): boolean {
  if (change.about === "field" && change.after === undefined && unit.length > 1) {
    // A way to a step that is to go may lead elsewhere by now.
    return !isOvertaken(parts, change);
  }
  // Two who add the same branch want it once.
  if (isAddition(change) && !change.isRepeat && isRepeat(parts, change.key)) return false;
  return !agree(change, factOf(parts, change), change.after);
}

/** Whether the change has nothing to hold on to, or leaves something else without. */
function breaks(before: Parts, after: Parts, change: Change): boolean {
  const { key } = change;
  if (isRemoval(change))
    return partOf(after, key).kind === "step" && linksIn(after, ROOT).some(({ target }) => target === key);
  if (!isInFlow(after, key)) return !isArrangement(change) && change.after !== undefined && !isInFlow(before, key);
  return (
    targetsOf(after, change).some((target) => !partOf(after, target).isLive) ||
    ((change.field === SCOPE || isAddition(change)) && scopeKeys(after, key).includes(key)) ||
    rivalOf(after, change) !== undefined
  );
}

function targetsOf(parts: Parts, change: Change): Key[] {
  if (isAddition(change)) return linksIn(parts, change.key).map(({ target }) => target);
  const target = change.about === "field" ? targetOf(partOf(parts, change.key), change.field, change.after) : undefined;
  return target === undefined ? [] : [target];
}

/** The name of a variable or a header is what it means, so one that is taken cannot give way, unless it is still blank. */
function rivalOf(parts: Parts, change: Change): Key | undefined {
  const { kind, name, fields } = partOf(parts, change.key);
  return kind === "entry" && fields[""] !== ""
    ? neighboursOf(parts, change).find((key) => partOf(parts, key).name === name)
    : undefined;
}

function withFreeNames(known: Parts, changes: Change[]): Parts {
  const parts = { ...known };
  for (const change of changes) {
    const part = partOf(parts, change.key);
    const taken = neighboursOf(parts, change).flatMap((key) => partOf(parts, key).name ?? []);
    if (part.name !== undefined && taken.includes(part.name)) {
      const name = (part.kind === "entry" || part.kind === "question" ? freeName : freeId)(part.name, taken);
      parts[change.key] = { ...part, name, wanted: part.wanted ?? part.name };
    }
  }
  return parts;
}

/** The parts among whose names the change puts one. */
function neighboursOf(parts: Parts, change: Change): Key[] {
  const { owner } = partOf(parts, change.key);
  return owner && (change.about === "name" || isAddition(change))
    ? liveMembers(parts, owner.key, owner.slot).filter((key) => key !== change.key)
    : [];
}
