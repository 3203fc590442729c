// A decision table has no list of its columns. They are the fields of its inputs and rules, in the order of those.
import { at, inOrder, isObject, itemsOf, namesOf, type Json, type JsonObject } from "./json";
import { woven } from "./woven";

export type Columns = { inputs: string[]; outputs: string[] };

/** Undefined for a step that is no table. A cell whose input is missing still has a column. */
export function columnsOf(step: Json | undefined): Columns | undefined {
  if (at(step, "type") !== "decide") return undefined;
  const rules = itemsOf(at(step, "rules"));
  const outcomes = [...rules.map((rule) => at(rule, "then")), at(step, "otherwise")];
  return {
    inputs: namesOf(at(step, "inputs"), ...rules.map((rule) => at(rule, "when"))),
    outputs: outcomes.reduce<string[]>((order, outcome) => woven(order, namesOf(outcome)), []),
  };
}

export function inColumns(step: JsonObject, { inputs, outputs }: Columns): JsonObject {
  const ordered = (holder: JsonObject, name: string, order: string[]) =>
    isObject(holder[name]) ? { ...holder, [name]: inOrder(holder[name], order) } : holder;
  const table = ordered(ordered(step, "inputs", inputs), "otherwise", outputs);
  if (!Array.isArray(step.rules)) return table;
  const rules = step.rules.map((rule) =>
    isObject(rule) ? ordered(ordered(rule, "when", inputs), "then", outputs) : rule,
  );
  return { ...table, rules };
}
