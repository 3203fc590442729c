import { at, isObject, numberOf, show, type Json } from "../../model/json";
import { hasComment, parseYaml, writeYaml } from "../../model/yaml";

/** The ways in which a value can be entered. */
export type Mode = "text" | "duration" | "expression" | "data" | "secret";

export const MODE_LABELS: Record<Mode, string> = {
  text: "Text",
  duration: "Duration",
  expression: "Expression",
  data: "Data",
  secret: "Secret",
};

export interface Entry {
  mode: Mode;
  text: string;
  /** Of a duration whose text is only an amount. */
  unit?: Unit;
}

export type Reading = { value: Json | undefined; error?: undefined } | { error: string };

/** Of each unit's spellings, the first is the one that is written. */
export const UNITS = {
  milliseconds: ["ms"],
  seconds: ["s", "sec", "second", "seconds"],
  minutes: ["m", "min", "minute", "minutes"],
  hours: ["h", "hour", "hours"],
  days: ["d", "day", "days"],
  weeks: [" weeks", "w", "week", "weeks"],
  months: [" months", "month", "months"],
  years: [" years", "year", "years"],
  "working minutes": [" working minutes", "working minute", "working minutes"],
  "working hours": [" working hours", "working hour", "working hours"],
  "working days": [" working days", "working day", "working days"],
} as const;

export type Unit = keyof typeof UNITS;

export const DEFAULT_UNIT: Unit = "hours";

/** A comma before three digits may part thousands, and so is not taken for a decimal point. */
const AMOUNT = /^(\d+|\d*\.\d+|\d+,\d{1,2}|\d+[.,])$/;

/** Undefined for one that is more than an amount of one unit, such as 1h30m. */
export function splitDuration(text: string): Entry | undefined {
  const [, amount, spelling] = /^(\d*\.?\d+) ?([a-z][a-z ]*)$/.exec(text.trim()) ?? [];
  const unit = (Object.keys(UNITS) as Unit[]).find((name) => UNITS[name].some((known) => known === spelling));
  return amount === undefined || unit === undefined ? undefined : { mode: "duration", text: amount, unit };
}

/** Whether the text of a duration names its units itself. */
export function hasUnits(text: string): boolean {
  return /\p{L}/u.test(text);
}

export function tidied(entry: Entry): Entry {
  return (entry.mode === "duration" ? splitDuration(entry.text) : undefined) ?? entry;
}

export function entryOf(value: Json | undefined, modes: readonly [Mode, ...Mode[]]): Entry {
  if (value === undefined) return { mode: modes[0], text: "" };
  if (typeof value === "string") {
    if (value.startsWith("=")) return { mode: "expression", text: value.replace(/^= ?/, "") };
    return (modes.includes("duration") ? splitDuration(value) : undefined) ?? { mode: "text", text: value };
  }
  if (modes.includes("secret") && isObject(value)) return { mode: "secret", text: show(at(value, "secret")) };
  if (modes.includes("data")) return { mode: "data", text: writeYaml(value).trimEnd() };
  return { mode: modes.includes("text") ? "text" : "expression", text: show(value) };
}

export function read({ mode, text, unit = DEFAULT_UNIT }: Entry): Reading {
  if ((mode === "text" ? text : text.trim()) === "") return { value: undefined };
  switch (mode) {
    case "expression":
      return { value: `= ${text}` };
    case "secret":
      return { value: { secret: text } };
    case "data":
      return readData(text);
    case "duration":
      return readDuration(text.trim(), unit);
    case "text":
      return { value: text };
  }
}

export function readNumber(typed: string, signed = false): Reading {
  const text = typed.trim();
  if (text === "") return { value: undefined };
  return /^(0|[1-9]\d*)(\.\d+)?$/.test(signed ? text.replace(/^-/, "") : text)
    ? { value: numberOf(text) }
    : { error: "Type a number, such as 3." };
}

function readData(text: string): Reading {
  const parsed = parseYaml(text);
  if (parsed.errors)
    return {
      error: `${parsed.errors[0]?.message ?? ""}.${/: .*: /.test(text) ? " Put text that has a colon in quotes." : ""}`,
    };
  return hasComment(text) ? { error: "YAML drops what follows a #. Put that text in quotes." } : parsed;
}

/** Text with units is saved as it is, and the server says what is wrong with it. */
function readDuration(text: string, unit: Unit): Reading {
  if (hasUnits(text)) return { value: text };
  return AMOUNT.test(text)
    ? { value: text.replace(",", ".").replace(/\.$/, "") + UNITS[unit][0] }
    : { error: "Type an amount, such as 1000 or 1.5, or a duration, such as 1h30m." };
}

/** The same meaning in another mode, as far as it can have it. */
export function converted(entry: Entry, to: Mode): Entry {
  const { mode } = entry;
  if (entry.text === "" || to === mode) return { ...entry, mode: to };
  const reading = read(entry);
  const text = mode === "duration" && reading.error === undefined ? show(reading.value) : entry.text;
  if (to === "expression" && mode !== "data") return { mode: to, text: JSON.stringify(text) };
  if (to === "data" && mode === "expression") return { mode: to, text: writeYaml(`= ${text}`).trimEnd() };
  const unquoted = mode === "expression" ? (/^"([^"\\]*)"$/.exec(text)?.[1] ?? text) : text;
  return tidied({ mode: to, text: unquoted });
}
