declare global {
  interface JSON {
    rawJSON(text: string): unknown;
  }
}

/** A number that a JavaScript number would change, such as 250.00 or a 19-digit id. */
export class Digits {
  constructor(readonly text: string) {}

  toJSON(): unknown {
    return JSON.rawJSON(this.text);
  }

  toString(): string {
    return this.text;
  }
}

export type Json = null | boolean | number | Digits | string | Json[] | JsonObject;

export interface JsonObject {
  [name: string]: Json | undefined;
}

export type Path = readonly string[];

/** `text` must be a JSON number. */
export function numberOf(text: string): number | Digits {
  return String(Number(text)) === text ? Number(text) : new Digits(text);
}

export function parseJson(text: string): Json {
  return JSON.parse(text, (_name, value: unknown, context?: { source?: string }) =>
    typeof value === "number" && context?.source !== undefined ? numberOf(context.source) : value,
  ) as Json;
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Digits);
}

export function fieldsOf(value: Json | undefined): [string, Json][] {
  return isObject(value)
    ? Object.entries(value).filter((field): field is [string, Json] => field[1] !== undefined)
    : [];
}

export function namesOf(...values: (Json | undefined)[]): string[] {
  return [...new Set(values.flatMap((value) => fieldsOf(value).map(([name]) => name)))];
}

export function itemsOf(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

export function textOf(value: Json | undefined): string | undefined {
  return typeof value === "string" ? value : undefined;
}

/** Text as it is, and anything else as JSON. */
export function show(value: unknown): string {
  return typeof value === "string" ? value : value === undefined ? "" : JSON.stringify(value);
}

/** The first of the fields that is there, as text. */
export function shownField(holder: Json | undefined, ...names: string[]): string {
  return show(names.map((name) => at(holder, name)).find((value) => value !== undefined));
}

/** Looks only at own fields, since a step may be named `constructor`. */
export function at(value: Json | undefined, ...path: Path): Json | undefined {
  return path.reduce<Json | undefined>(
    (outer, name) =>
      Array.isArray(outer)
        ? outer[Number(name)]
        : isObject(outer) && Object.hasOwn(outer, name)
          ? outer[name]
          : undefined,
    value,
  );
}

/** A copy with the value at the path, or without one. It shares all else with the original. */
export function withValue(root: JsonObject, path: Path, value: Json | undefined): JsonObject {
  return replaced(root, path, value) as JsonObject;
}

function replaced(outer: Json | undefined, [name, ...rest]: Path, value: Json | undefined): Json | undefined {
  if (name === undefined) return value;
  const before = at(outer, name);
  if (before === undefined && value === undefined) return outer;
  const inner = replaced(before, rest, value);
  if (Array.isArray(outer)) return outer.toSpliced(Number(name), 1, ...(inner === undefined ? [] : [inner]));
  return inner === undefined
    ? Object.fromEntries(fieldsOf(outer).filter(([other]) => other !== name))
    : { ...(isObject(outer) ? outer : {}), [name]: inner };
}

/** Keeps the field's place among the others. */
export function withFieldRenamed(fields: Json | undefined, from: string, to: string): JsonObject {
  return Object.fromEntries(fieldsOf(fields).map(([name, value]) => [name === from ? to : name, value]));
}

/** The order of fields makes no difference. */
export function equal(a: Json | undefined, b: Json | undefined): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, i) => equal(item, b[i]));
  if (isObject(a)) return isObject(b) && namesOf(a, b).every((name) => equal(at(a, name), at(b, name)));
  return a instanceof Digits && b instanceof Digits && a.text === b.text;
}

export function pointerOf(path: Path): string {
  return path.map((name) => "/" + name.replaceAll("~", "~0").replaceAll("/", "~1")).join("");
}

export function pathOf(pointer: string): Path {
  return pointer
    .split("/")
    .slice(1)
    .map((name) => name.replaceAll("~1", "/").replaceAll("~0", "~"));
}

export function isWithin(path: Path, outer: Path): boolean {
  return outer.every((name, i) => path[i] === name);
}

/** The fields that `order` names come first, in that order. */
export function inOrder(fields: Json | undefined, order: readonly string[]): JsonObject {
  const place = (name: string) => (order.includes(name) ? order.indexOf(name) : order.length);
  return Object.fromEntries(fieldsOf(fields).sort(([a], [b]) => place(a) - place(b)));
}
