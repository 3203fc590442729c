// A flow file knows its steps by their ids and its cases by their places, and either can change. Here each has a key
// that stays, so that an edit, a selection or a form can follow it. The flow owns every step, and which scope one is
// in is a field of that step, so it is the same part wherever it is moved.
import { STEP_KINDS, STEP_TYPES } from "../steps/kinds";
import { inColumns, type Columns } from "./columns";
import { START, type FlowJson } from "./flow";
import { at, fieldsOf, inOrder, isObject, isWithin, namesOf, pathOf, pointerOf, textOf, withValue } from "./json";
import type { Json, JsonObject, Path } from "./json";

/** Means something only in this tab, and is never part of the draft. */
export type Key = string;

export type Kind =
  | "flow"
  | "step"
  | "trigger"
  | "catch"
  | "case"
  | "entry"
  | "branch"
  | "rule"
  | "ranking"
  | "name"
  | "delay"
  | "question";

/** Its fields and members go by JSON Pointers within it. A part that is a single value has that as the field "". */
export interface Part {
  kind: Kind;
  owner?: { key: Key; slot: string };
  /** False once it is removed, and undefined until it is added. It keeps all else, so that it can be put back. */
  isLive?: boolean;
  name?: string;
  /** The name that it was given, if that was taken. */
  wanted?: string;
  position?: Json;
  /** Of a decision table. Like a position, their order means nothing to the engine. */
  columns?: Columns;
  /** One that leads to a step holds `{step: KEY}`. */
  fields: JsonObject;
  /** Those that are not live too. */
  members: Record<string, Key[] | undefined>;
  /** The order in which its fields are written. */
  sequence: string[];
}

export type Parts = Readonly<Record<Key, Part>>;

export interface Address {
  key: Key;
  field: string;
}

export interface Shape {
  /** Its owner has it in a map, and not in a list. */
  isNamed?: boolean;
  isValue?: boolean;
  members?: Record<string, Kind>;
  links?: string[];
  /** Objects whose fields are edited one by one. Any other value is edited whole. */
  groups?: string[];
}

export const ROOT: Key = "flow";

/** The field that leads from a step to the scope that it is in. It is no pointer, as a flow file says this by nesting. */
export const SCOPE = "scope";

/** A step keeps its parts when its type changes, so each has the shapes of all types. */
const STEP_SHAPES = STEP_TYPES.map((type) => STEP_KINDS[type].shape);

export const SHAPES: Record<Kind, Shape> = {
  flow: {
    members: { "/steps": "step", "/triggers": "trigger", "/catch": "catch", "/form/properties": "question" },
    links: ["/start"],
    groups: ["/calendar", "/form", "/metadata"],
  },
  step: {
    isNamed: true,
    members: {
      "/catch": "catch",
      ...Object.fromEntries(STEP_SHAPES.flatMap(({ members = {} }) => Object.entries(members))),
      "/formerly": "name",
      "/retry/delays": "delay",
    },
    links: [...new Set(["/next", "/undo", ...STEP_SHAPES.flatMap(({ links = [] }) => links)])],
    groups: [...new Set(["/retry", ...STEP_SHAPES.flatMap(({ groups = [] }) => groups), "/metadata"])],
  },
  trigger: { isNamed: true, links: ["/start"] },
  catch: { isNamed: true, links: ["/next"] },
  case: { links: ["/next"] },
  entry: { isNamed: true, isValue: true },
  branch: { links: ["/next"] },
  rule: { groups: ["/when", "/then"] },
  ranking: {},
  name: { isValue: true },
  delay: { isValue: true },
  question: { isNamed: true, groups: ["/items"] },
};

export function partOf(parts: Parts, key: Key): Part {
  const part = parts[key];
  if (!part) throw new Error(`The draft has no part ${key}`);
  return part;
}

export function liveMembers(parts: Parts, key: Key, slot: string): Key[] {
  return partOf(parts, key).members[slot]?.filter((member) => partOf(parts, member).isLive) ?? [];
}

/** The part, its owner, and so on up to the flow. */
export function lineage(parts: Parts, key: Key): Key[] {
  const { owner } = partOf(parts, key);
  return owner ? [key, ...lineage(parts, owner.key)] : [key];
}

export function isInFlow(parts: Parts, key: Key): boolean {
  return lineage(parts, key).every((each) => partOf(parts, each).isLive);
}

/** The part and all that is live in it. */
export function withAllIn(parts: Parts, key: Key): Key[] {
  const slots = Object.keys(partOf(parts, key).members);
  return [key, ...slots.flatMap((slot) => liveMembers(parts, key, slot)).flatMap((inner) => withAllIn(parts, inner))];
}

/** The step that the value leads to, if the field is one that leads somewhere. */
export function targetOf({ kind }: Part, field: string, value: Json | undefined): Key | undefined {
  return field === SCOPE || SHAPES[kind].links?.includes(field) ? textOf(at(value, "step")) : undefined;
}

/** From the innermost, whether they are live or not. Edits that have yet to be sorted out can put a step inside itself. */
export function scopeKeys(parts: Parts, key: Key): Key[] {
  const around: Key[] = [];
  const outerOf = (inner: Key) => textOf(at(partOf(parts, inner).fields[SCOPE], "step"));
  for (let outer = outerOf(key); outer !== undefined && !around.includes(outer); outer = outerOf(outer))
    around.push(outer);
  return around;
}

const nestings = new WeakMap<Parts, Map<Key, Key[]>>();

/** As a flow file has them: its steps are those directly in the flow, or in that scope. */
function writtenMembers(parts: Parts, key: Key, slot: string): Key[] {
  if (slot !== "/steps") return liveMembers(parts, key, slot);
  const nesting = nestings.get(parts) ?? new Map<Key, Key[]>();
  if (!nestings.has(parts)) {
    for (const step of liveMembers(parts, ROOT, slot)) {
      const holder = scopeKeys(parts, step).find((scope) => partOf(parts, scope).isLive) ?? ROOT;
      nesting.set(holder, [...(nesting.get(holder) ?? []), step]);
    }
    nestings.set(parts, nesting);
  }
  return nesting.get(key) ?? [];
}

/** A branch with no condition and no name is written as the id of its first step. */
export function isBare({ kind, fields }: Part): boolean {
  return kind === "branch" && namesOf(fields).every((field) => field === "/next");
}

export function linksIn(parts: Parts, key: Key): (Address & { target: Key })[] {
  return withAllIn(parts, key).flatMap((inner) => {
    const part = partOf(parts, inner);
    return fieldsOf(part.fields).flatMap(([field, value]) => {
      const target = targetOf(part, field, value);
      return target === undefined ? [] : { key: inner, field, target };
    });
  });
}

/** Where the part is in the flow, or would be if it were put back. */
export function pathTo(parts: Parts, key: Key, field = ""): Path {
  const { kind, owner, name } = partOf(parts, key);
  if (!owner) return pathOf(field);
  if (kind === "step") {
    const steps = [key, ...scopeKeys(parts, key)].reverse();
    return [...steps.flatMap((step) => ["steps", partOf(parts, step).name ?? ""]), ...pathOf(field)];
  }
  const index = () =>
    partOf(parts, owner.key)
      .members[owner.slot]?.filter((member) => member === key || partOf(parts, member).isLive)
      .indexOf(key);
  return [...pathTo(parts, owner.key, owner.slot), name ?? String(index()), ...pathOf(field)];
}

/** The innermost part that holds the path. */
export function addressOf(parts: Parts, path: Path, key = ROOT): Address {
  const slot = ["/steps", ...Object.keys(partOf(parts, key).members)].find((each) => isWithin(path, pathOf(each)));
  const [place, ...rest] = slot === undefined ? [] : path.slice(pathOf(slot).length);
  const member = slot === undefined || place === undefined ? undefined : membersByPlace(parts, key, slot).get(place);
  return member === undefined ? { key, field: pointerOf(path) } : addressOf(parts, rest, member);
}

const places = new WeakMap<Parts, Map<string, Map<string, Key>>>();

/** Kept, as it is asked for each step whenever the canvas is drawn. */
function membersByPlace(parts: Parts, key: Key, slot: string): Map<string, Key> {
  const slots = places.get(parts) ?? new Map<string, Map<string, Key>>();
  const members =
    slots.get(key + slot) ??
    new Map(writtenMembers(parts, key, slot).map((member, i) => [partOf(parts, member).name ?? String(i), member]));
  places.set(parts, slots.set(key + slot, members));
  return members;
}

/** Where the field that was at the path is now. */
export function followed(earlier: Parts, path: Path, later: Parts): Path | undefined {
  const { key, field } = addressOf(earlier, path);
  return isInFlow(later, key) ? pathTo(later, key, field) : undefined;
}

export function idOf({ key, field }: Address): string {
  return key + field;
}

/** As a flow file has it. */
export function fieldOf(parts: Parts, { key, field }: Address): Json | undefined {
  const part = partOf(parts, key);
  const target = targetOf(part, field, part.fields[field]);
  return target === undefined ? part.fields[field] : partOf(parts, target).name;
}

/** As a flow file has it, but without the steps that are in it. */
export function valueOf(parts: Parts, key: Key): Json {
  const part = partOf(parts, key);
  const { fields, members, sequence, columns } = part;
  if (isBare(part)) return fieldOf(parts, { key, field: "/next" }) ?? "";
  if (fields[""] !== undefined) return fieldOf(parts, { key, field: "" }) ?? null;
  let value: JsonObject = {};
  // An empty map is a field, and so comes before whatever has since been put into it.
  for (const field of Object.keys(fields).sort((a, b) => pathOf(a).length - pathOf(b).length))
    if (field !== SCOPE) value = withValue(value, pathOf(field), fieldOf(parts, { key, field }));
  for (const slot of Object.keys(members).filter((each) => each !== "/steps")) {
    const entries = liveMembers(parts, key, slot).map(
      (each) => [partOf(parts, each).name, valueOf(parts, each)] as const,
    );
    if (entries.length === 0) continue;
    const isList = entries.some(([name]) => name === undefined);
    value = withValue(
      value,
      pathOf(slot),
      isList ? entries.map(([, item]) => item) : (Object.fromEntries(entries) as JsonObject),
    );
  }
  return inOrder(columns ? inColumns(value, columns) : value, sequence);
}

function withSteps(parts: Parts, key: Key): Json {
  const value = valueOf(parts, key);
  const steps = writtenMembers(parts, key, "/steps").map((step) => [partOf(parts, step).name, withSteps(parts, step)]);
  return steps.length > 0 && isObject(value)
    ? inOrder({ ...value, steps: Object.fromEntries(steps) as JsonObject }, partOf(parts, key).sequence)
    : value;
}

const written = new WeakMap<Parts, FlowJson>();

export function flowOf(parts: Parts): FlowJson {
  const known = written.get(parts);
  if (known) return known;
  const content = withSteps(parts, ROOT);
  const positions = [ROOT, ...liveMembers(parts, ROOT, "/steps")]
    .map((key) => partOf(parts, key))
    .flatMap(({ name = START, position }) => (position === undefined ? [] : [[name, position] as const]));
  const flow = {
    ...(isObject(content) ? content : {}),
    ...(positions.length > 0 ? { layout: Object.fromEntries(positions) } : {}),
  };
  written.set(parts, flow);
  return flow;
}
