import { freshId } from "../ui/freshId";
import { columnsOf } from "./columns";
import { START, type FlowJson } from "./flow";
import { at, equal, fieldsOf, isObject, itemsOf, namesOf, pointerOf, withValue, type Json } from "./json";
import { Matching, type Member } from "./matching";
import { stepOf, stepsIn } from "./nesting";
import { liveMembers, partOf, ROOT, SCOPE, SHAPES, valueOf } from "./parts";
import type { Key, Kind, Part, Parts } from "./parts";
import { woven } from "./woven";

interface Options {
  /** What comes back just as it was removed is that part again, and not a new one. */
  revives?: boolean;
  /** Steps are known only as the engine knows them: by id and by `formerly`. */
  byIds?: boolean;
  /** The flow says nothing about positions. */
  keepsLayout?: boolean;
  /** A map that has become empty, such as that of a step's catches, is left out. */
  dropsEmptied?: boolean;
  /** The flow of the known parts. The steps that this one shares with it need not be read again. */
  since?: FlowJson;
}

const BLANK = { fields: {}, members: {}, sequence: [] };

export function partsOf(flow: FlowJson): Parts {
  return trace({ [ROOT]: { ...BLANK, kind: "flow", isLive: true } }, flow);
}

/** The parts of a flow that was made from the known ones. Those that it still has keep their keys. */
export function trace(known: Parts, flow: FlowJson, options: Options = {}): Parts {
  const parts = { ...known };
  const update = (key: Key, changes: Partial<Part>) => {
    const part = partOf(parts, key);
    if (Object.entries(changes).some(([name, value]) => !equal(part[name as keyof Part], value)))
      parts[key] = { ...part, ...changes };
  };

  /** Gives each of the values its part, and removes the slot's other parts. */
  function assign(key: Key, slot: string, kind: Kind, entries: [string, Json][]): [Key, Json][] {
    const { isNamed = false } = SHAPES[kind];
    const later = entries.map(([place, value]): Member => ({ place, value: () => value }));
    const all = partOf(parts, key).members[slot] ?? [];
    const asMember = (old: Key, i: number) => {
      let value: Json | undefined;
      return { key: old, place: partOf(parts, old).name ?? String(i), value: () => (value ??= valueOf(parts, old)) };
    };
    const live = liveMembers(parts, key, slot);
    const matching = new Matching(live.map(asMember), later);
    if (isNamed) matching.byName();
    if (kind === "step") matching.byFormerId();
    if (kind !== "step" || !options.byIds) matching.byContent(kind);
    if (options.revives)
      matching.among(
        all
          .filter((old) => partOf(parts, old).isLive === false)
          .reverse()
          .map(asMember),
        isNamed,
      );

    const assigned = later.map((member): [Key, Json] => {
      const inner = matching.found.get(member)?.key ?? freshId();
      const { name } = (parts[inner] ??= { ...BLANK, kind, owner: { key, slot } });
      update(inner, {
        isLive: true,
        ...(isNamed && name !== member.place && { name: member.place, wanted: undefined }),
      });
      return [inner, member.value()];
    });
    const order = assigned.map(([inner]) => inner);
    const kept = new Set(order);
    for (const old of live) if (!kept.has(old)) update(old, { isLive: false });
    if (all.length + order.length > 0)
      update(key, { members: { ...partOf(parts, key).members, [slot]: woven(order, all) } });
    return assigned;
  }

  // Steps come first, since all else may lead to them.
  const placed = stepsIn(flow);
  const withoutInner = (step: Json) =>
    isObject(step) && namesOf(step.steps).length > 0 ? withValue(step, ["steps"], undefined) : step;
  const steps = assign(
    ROOT,
    "/steps",
    "step",
    placed.map(({ id, step }) => [id, withoutInner(step)]),
  ).map(([key]) => key);
  const stepsByName = new Map(steps.toReversed().map((key) => [partOf(parts, key).name, key]));
  const stepsByPath = new Map(placed.map(({ path }, i) => [pointerOf(path), steps[i]]));

  function read(key: Key, value: Json, scope?: Key) {
    const { kind } = partOf(parts, key);
    const { isValue, members = {}, links = [], groups = [] } = SHAPES[kind];
    const fields: Part["fields"] = scope === undefined ? {} : { [SCOPE]: { step: scope } };
    const slots = new Map<string, Json>();
    const isEmptied = (field: string, inner: Json) =>
      options.dropsEmptied &&
      (field in members || groups.includes(field)) &&
      equal(inner, {}) &&
      partOf(parts, key).fields[field] === undefined;
    const sort = (field: string, inner: Json) => {
      const target = links.includes(field) && typeof inner === "string" ? stepsByName.get(inner) : undefined;
      const memberKind = members[field];
      const isGroup = field === "" ? !isValue && isObject(inner) : groups.includes(field) && namesOf(inner).length > 0;
      if (isGroup) for (const [name, each] of fieldsOf(inner)) sort(field + pointerOf([name]), each);
      else if (memberKind && (SHAPES[memberKind].isNamed ? namesOf : itemsOf)(inner).length > 0)
        slots.set(field, inner);
      else if (!isEmptied(field, inner)) fields[field] = target === undefined ? inner : { step: target };
    };
    if (kind !== "branch" || typeof value !== "string") sort("", value);
    else if (value !== "") sort("/next", value);
    update(key, { fields, sequence: namesOf(value), ...(kind === "step" && { columns: columnsOf(value) }) });
    for (const [slot, memberKind] of Object.entries(members).filter(([, each]) => each !== "step")) {
      const values = slots.get(slot);
      const entries = isObject(values) ? fieldsOf(values) : Object.entries(itemsOf(values));
      for (const [inner, each] of assign(key, slot, memberKind, entries)) read(inner, each);
    }
  }

  read(ROOT, withValue(flow, ["layout"], undefined));
  const { since } = options;
  const pathsIn = (of: FlowJson) => stepsIn(of).map(({ path }) => pointerOf(path));
  const hasSameSteps = since && equal(pathsIn(since), pathsIn(flow));
  for (const { id, path, step } of placed) {
    const key = stepsByPath.get(pointerOf(path));
    if (key !== undefined && !(hasSameSteps && step === stepOf(since, id)))
      read(key, step, stepsByPath.get(pointerOf(path.slice(0, -2))));
  }
  if (!options.keepsLayout)
    for (const key of [ROOT, ...steps]) update(key, { position: at(flow, "layout", partOf(parts, key).name ?? START) });
  return parts;
}

/** Makes room for the parts that only `made` has. They are not in the flow until a change adds them. */
export function withNewParts(known: Parts, made: Parts): Parts {
  const fresh = Object.entries(made).filter(([key]) => !(key in known));
  if (fresh.length === 0) return known;
  const parts = { ...known, ...Object.fromEntries(fresh) };
  for (const [key, part] of fresh) {
    if (!part.owner || !(part.owner.key in known)) continue;
    const { key: ownerKey, slot } = part.owner;
    const owner = partOf(parts, ownerKey);
    const order = woven(owner.members[slot] ?? [], liveMembers(made, ownerKey, slot));
    parts[key] = { ...part, isLive: undefined };
    parts[ownerKey] = { ...owner, members: { ...owner.members, [slot]: order } };
  }
  return parts;
}
