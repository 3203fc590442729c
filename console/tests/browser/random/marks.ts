// Each text that is typed is a mark, such as m3v17, of the thing that its author typed it in: here the third.
import { at, fieldsOf, itemsOf, textOf, type Json, type Path } from "../../../src/model/json";
import { stepsIn } from "../../../src/model/nesting";

export interface Thing {
  path: Path;
  /** Those that take text. */
  fields: Path[];
  /** Of the marks in those. */
  numbers: string[];
}

export function marksIn(value: unknown): string[] {
  return JSON.stringify(value ?? null).match(/m\d+v\d+/g) ?? [];
}

/** The steps, cases, catches and variables. */
export function thingsIn(flow: Json): Thing[] {
  const thing = (path: Path, ...names: string[]): Thing => {
    const fields = names.length > 0 ? names.map((name) => [...path, name]) : [path];
    const numbers = fields.flatMap((field) => /^m(\d+)v/.exec(textOf(at(flow, ...field)) ?? "")?.[1] ?? []);
    return { path, fields, numbers: [...new Set(numbers)] };
  };
  return stepsIn(flow).flatMap(({ path, step }) => [
    thing(path, "name", "description"),
    ...itemsOf(at(step, "cases")).map((_, i) => thing([...path, "cases", String(i)], "name", "when")),
    ...fieldsOf(at(step, "catch")).map(([name]) => thing([...path, "catch", name], "event", "result")),
    ...fieldsOf(at(step, "set")).map(([name]) => thing([...path, "set", name])),
  ]);
}
