import type { Columns } from "./columns";
import { equal, namesOf, type Json } from "./json";
import { liveMembers, partOf, scopeKeys, SHAPES, targetOf } from "./parts";
import type { Address, Key, Parts } from "./parts";
import { woven } from "./woven";

/** One thing about one part. For the order of a list, `field` is its slot. */
export interface Fact extends Address {
  about: "field" | "life" | "name" | "position" | "columns" | "order";
}

/** An edit is a list of these. */
export interface Change extends Fact {
  before?: Json;
  after?: Json;
  /** For a part that is added or removed, all that its author saw in it. */
  contents?: Json;
  /** And whether its author saw it as a repeat. */
  isRepeat?: boolean;
}

/** Of two such changes the later wins, and neither is a difference between versions. */
export function isArrangement({ about }: Fact): boolean {
  return about === "position" || about === "columns";
}

export function factOf(parts: Parts, { key, about, field }: Fact): Json | undefined {
  const part = partOf(parts, key);
  switch (about) {
    case "field":
      return part.fields[field];
    case "life":
      return part.isLive === true;
    case "order":
      return liveMembers(parts, key, field);
    default:
      return part[about];
  }
}

/** `before` must have room for all the parts of `after`. */
export function changesBetween(before: Parts, after: Parts): Change[] {
  return Object.entries(after).flatMap(([key, part]) => {
    const old = partOf(before, key);
    if (old === part) return [];
    const lists = Object.entries(SHAPES[part.kind].members ?? {}).filter(([, kind]) => !SHAPES[kind].isNamed);
    const facts: Fact[] = [
      ...(["life", "name", "position", "columns"] as const).map((about) => ({ key, about, field: "" })),
      ...namesOf(old.fields, part.fields).map((field) => ({ key, about: "field", field }) as const),
      ...lists.map(([field]) => ({ key, about: "order", field }) as const),
    ];
    return facts
      .map((fact): Change => ({ ...fact, before: factOf(before, fact), after: factOf(after, fact) }))
      .filter((change) => !agree(change, change.before, change.after))
      .map((change) => {
        const holding = change.after ? after : before;
        return change.about === "life"
          ? { ...change, contents: contentsOf(holding, key), isRepeat: isRepeat(holding, key) }
          : change;
      });
  });
}

/** Two orders agree if the items that both have stand the same way round. */
export function agree({ about }: Fact, one: Json | undefined, other: Json | undefined): boolean {
  if (about !== "order") return equal(one, other);
  const shared = (keys: Key[], others: Key[]) => keys.filter((key) => others.includes(key));
  return equal(shared(one as Key[], other as Key[]), shared(other as Key[], one as Key[]));
}

export function contentsOf(parts: Parts, key: Key): Json {
  const { name, wanted, fields, members } = partOf(parts, key);
  const inner = Object.keys(members).flatMap((slot) => {
    const keys = liveMembers(parts, key, slot);
    const order = keys.some((each) => partOf(parts, each).name === undefined) ? [[slot, keys] as const] : [];
    return [...order, ...keys.map((each) => [each, contentsOf(parts, each)] as const)];
  });
  return { name: wanted ?? name, fields, members: Object.fromEntries<Json>(inner) };
}

/** Whether it is a branch or a name that its list has already. */
export function isRepeat(parts: Parts, key: Key): boolean {
  const { kind, owner, fields } = partOf(parts, key);
  if (!owner || (kind !== "branch" && kind !== "name") || (fields[""] ?? fields["/next"] ?? "") === "") return false;
  return liveMembers(parts, owner.key, owner.slot).some(
    (other) => other !== key && equal(partOf(parts, other).fields, fields),
  );
}

export function reversed(changes: Change[]): Change[] {
  return changes.map((change) => ({ ...change, before: change.after, after: change.before }));
}

/** Makes the changes, whatever they meet. */
export function applied(known: Parts, changes: Change[]): Parts {
  const parts = { ...known };
  for (const { key, about, field, after } of changes) {
    const part = partOf(parts, key);
    switch (about) {
      case "field":
        parts[key] = { ...part, fields: { ...part.fields, [field]: after } };
        break;
      case "life":
        parts[key] = { ...part, isLive: after === true };
        break;
      case "name":
        parts[key] = { ...part, name: after as string, wanted: undefined };
        break;
      case "position":
        parts[key] = { ...part, position: after };
        break;
      case "columns":
        parts[key] = { ...part, columns: after as Columns | undefined };
        break;
      case "order":
        parts[key] = {
          ...part,
          members: { ...part.members, [field]: woven(after as Key[], part.members[field] ?? []) },
        };
    }
  }
  return parts;
}

export function isRemoval({ about, after }: Change): boolean {
  return about === "life" && after === false;
}

export function isAddition({ about, after }: Change): boolean {
  return about === "life" && after === true;
}

/**
 * In groups that stand or fall together: a step's removal with the end of each way to it, a scope's with that of its
 * steps, and any other alone.
 */
export function unitsOf(parts: Parts, changes: Change[]): Change[][] {
  const units = new Map<Key | Change, Change[]>(changes.filter(isRemoval).map(({ key }) => [key, []]));
  for (const change of changes) {
    const part = partOf(parts, change.key);
    const target = isRemoval(change)
      ? part.kind === "branch"
        ? targetOf(part, "/next", part.fields["/next"])
        : undefined
      : targetOf(part, change.field, change.before);
    const removed = target !== undefined && units.has(target) ? target : isRemoval(change) ? change.key : undefined;
    const unit =
      removed === undefined ? change : (scopeKeys(parts, removed).findLast((key) => units.has(key)) ?? removed);
    units.set(unit, [...(units.get(unit) ?? []), change]);
  }
  return [...units.values()].filter((unit) => unit.length > 0);
}

/** The two as one, if the second takes up exactly what the first left, as do keystrokes in a field. */
export function joined(first: Change[], second: Change[]): Change[] | undefined {
  const follows = (change: Change, earlier: Change | undefined) =>
    change.about !== "life" &&
    earlier?.key === change.key &&
    earlier.about === change.about &&
    earlier.field === change.field &&
    equal(earlier.after, change.before);
  return first.length === second.length && second.every((change, i) => follows(change, first[i]))
    ? second
        .map((change, i) => ({ ...change, before: first[i]?.before }))
        .filter(({ before, after }) => !equal(before, after))
    : undefined;
}
