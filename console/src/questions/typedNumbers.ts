// The form library would round a long number, and drop the zeros of 250.00. So it holds a number as the text that was
// typed, behind a mark that cannot be typed.
import { fieldsOf, isObject, numberOf, type Json } from "../model/json";

const MARK = "\0";
const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?$/;

export function marked(typed: string): string | undefined {
  return typed === "" ? undefined : MARK + typed;
}

export function unmarked(held: string): string {
  return held.replace(MARK, "");
}

/** Text that is no number stays text, so that the server says so beside its field. */
export function withNumbers(held: Json): Json {
  if (Array.isArray(held)) return held.map(withNumbers);
  if (isObject(held)) return Object.fromEntries(fieldsOf(held).map(([name, value]) => [name, withNumbers(value)]));
  if (typeof held !== "string" || !held.startsWith(MARK)) return held;
  // A comma before three digits may part thousands, and so is not taken for a decimal point.
  const text = unmarked(held)
    .trim()
    .replace(/,(?=\d{1,2}$)/, ".")
    .replace(/^(-?)0*(?=\.|\d)(\d?)/, (_, sign: string, digit: string) => sign + (digit || "0"));
  return NUMBER.test(text) ? numberOf(text) : unmarked(held);
}
