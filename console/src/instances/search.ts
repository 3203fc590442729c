import type { InstanceSearch } from "../api/types";
import { parseJson, type Json } from "../model/json";

export const STATES = {
  live: "Active or paused",
  active: "Active",
  paused: "Paused",
  completed: "Completed",
  cancelled: "Cancelled",
  failed: "Failed",
};

const FILTERS = [
  "flow",
  "state",
  "key",
  "step",
  "passed",
  "variable",
  "op",
  "value",
  "since",
  "parent",
  "hasIncident",
  "held",
] as const;

/** A search as its form and its address have it. A filter that is not used is empty. */
export type Filters = Record<(typeof FILTERS)[number], string>;

export function filtersOf(read: (name: keyof Filters) => string | undefined): Filters {
  return Object.fromEntries(FILTERS.map((name) => [name, read(name)?.trim() ?? ""])) as Filters;
}

/** What keeps one of the filters from being applied. */
export function problemOf({ variable, value, since }: Filters): string | undefined {
  if (value && !variable) return "Name the variable that is to have this value.";
  if (variable && !value) return `Give the value that ${variable} is to have. Empty text is written "".`;
  if (since && !(/^\d{4}-/.test(since) && !isNaN(dayOf(since).getTime())))
    return "The start must be a date with a year of four digits.";
  return undefined;
}

export function searchOf({
  flow,
  state,
  key,
  step,
  passed,
  variable,
  op,
  value,
  since,
  parent,
  hasIncident,
  held,
}: Filters): InstanceSearch {
  const isPlain = !op && !variable.includes(".");
  return {
    flow: flow || undefined,
    ...(state === "live" ? { live: true } : { state: (state || undefined) as InstanceSearch["state"] }),
    businessKey: key || undefined,
    step: step || undefined,
    passed: passed || undefined,
    variables: variable && isPlain ? { [variable]: typedValue(value) } : undefined,
    where: variable && !isPlain ? [{ variable, op: op || "=", value: typedValue(value) }] : undefined,
    startedFrom: since ? dayOf(since).toJSON() : undefined,
    parent: parent || undefined,
    hasIncident: hasIncident === "true" || undefined,
    held: held === "true" || undefined,
  };
}

/** 42 and true are a number and a boolean; "42" and all that is not JSON are text. */
export function typedValue(text: string): Json {
  try {
    return parseJson(text);
  } catch {
    return text;
  }
}

function dayOf(date: string): Date {
  return new Date(`${date}T00:00`);
}
