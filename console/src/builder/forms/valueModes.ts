import { at, isObject, show, type Json } from "../../model/json";
import { parseYaml, writeYaml } from "../../model/yaml";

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
}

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
} as const;

export type Unit = keyof typeof UNITS;

/** Undefined for one that is more than an amount of one unit, such as 1h30m. */
export function splitDuration(text: string): { amount: string; unit: Unit } | undefined {
  const [, amount, spelling] = /^([\d.]+)\s*([a-z]+)$/.exec(text) ?? [];
  const unit = (Object.keys(UNITS) as Unit[]).find((name) => UNITS[name].some((known) => known === spelling));
  return amount === undefined || unit === undefined ? undefined : { amount, unit };
}

export function entryOf(value: Json | undefined, modes: readonly [Mode, ...Mode[]]): Entry {
  if (value === undefined) return { mode: modes[0], text: "" };
  if (typeof value === "string") {
    if (value.startsWith("=")) return { mode: "expression", text: value.replace(/^= ?/, "") };
    return { mode: modes.includes("duration") && splitDuration(value) ? "duration" : "text", text: value };
  }
  if (modes.includes("secret") && isObject(value)) return { mode: "secret", text: show(at(value, "secret")) };
  if (modes.includes("data")) return { mode: "data", text: writeYaml(value).trimEnd() };
  return { mode: modes.includes("text") ? "text" : "expression", text: show(value) };
}

export function valueOf({ mode, text }: Entry): { value: Json | undefined; error?: undefined } | { error: string } {
  if (text.trim() === "") return { value: undefined };
  switch (mode) {
    case "expression":
      return { value: `= ${text}` };
    case "secret":
      return { value: { secret: text } };
    case "data": {
      const parsed = parseYaml(text);
      return parsed.errors ? { error: parsed.errors[0]?.message ?? "" } : parsed;
    }
    default:
      return { value: text };
  }
}

/** The same meaning in another mode, as far as it can have it. */
export function converted({ mode, text }: Entry, to: Mode): Entry {
  if (text === "" || to === mode) return { mode: to, text };
  if (to === "expression" && mode !== "data") return { mode: to, text: JSON.stringify(text) };
  if (to === "data" && mode === "expression") return { mode: to, text: writeYaml(`= ${text}`).trimEnd() };
  const unquoted = mode === "expression" ? (/^"([^"\\]*)"$/.exec(text)?.[1] ?? text) : text;
  return { mode: to === "duration" && !splitDuration(unquoted) ? "text" : to, text: unquoted };
}
