// A decision table as a grid. Each command gives a changed copy of its step.
import { columnsOf, inColumns } from "./columns";
import { freeName } from "./flow";
import { at, equal, isObject, itemsOf, parseJson, show, withFieldRenamed, withValue } from "./json";
import type { Json, JsonObject, Path } from "./json";

/** An input's has the tests of the rules, an output's their values, and the last their names. */
export interface Column {
  side: "when" | "then" | "name";
  name: string;
}

export function gridColumns(table: JsonObject): Column[] {
  const { inputs = [], outputs = [] } = columnsOf(table) ?? {};
  return [
    ...inputs.map((name): Column => ({ side: "when", name })),
    ...outputs.map((name): Column => ({ side: "then", name })),
    { side: "name", name: "Name" },
  ];
}

/** Within a rule. */
export function cellPath({ side, name }: Column): Path {
  return side === "name" ? [side] : [side, name];
}

/** An output's text that would read as another value is shown in quotes. */
export function cellText(side: Column["side"], value: Json | undefined): string {
  if (side !== "then") return show(value);
  if (value === null || value === undefined) return "";
  return equal(cellValue(side, show(value)), value) ? show(value) : JSON.stringify(value);
}

/** An empty output is null and not missing, since its column is only there while a rule has it. */
export function cellValue(side: Column["side"], text: string): Json | undefined {
  if (text.trim() === "") return side === "then" ? null : undefined;
  // As spreadsheets spell them.
  const spelled = side !== "name" && /^(TRUE|FALSE)$/.test(text) ? text.toLowerCase() : text;
  if (side !== "then") return spelled;
  try {
    return parseJson(spelled);
  } catch {
    return text;
  }
}

export function rulesOf(table: JsonObject): JsonObject[] {
  return itemsOf(table.rules).filter(isObject);
}

export function addRule(table: JsonObject, index: number): JsonObject {
  return { ...table, rules: rulesOf(table).toSpliced(index, 0, blankRule(table)) };
}

/** The last is emptied, so that the outputs keep their columns. */
export function removeRules(table: JsonObject, index: number, count: number): JsonObject {
  const rules = rulesOf(table).toSpliced(index, count);
  return { ...table, rules: rules.length > 0 ? rules : [blankRule(table)] };
}

export function moveRule(table: JsonObject, index: number, to: number): JsonObject {
  return { ...table, rules: moved(rulesOf(table), index, to) };
}

export function addColumn(table: JsonObject, side: "when" | "then"): JsonObject {
  const taken = namesOn(table, side);
  if (side === "when") return withValue(table, ["inputs", freeName("input", taken)], "");
  const rules = rulesOf(table).length > 0 ? rulesOf(table) : [{}];
  const name = freeName("output", taken);
  return { ...table, rules: rules.map((rule) => withValue(rule, ["then", name], null)) };
}

export function removeColumn(table: JsonObject, column: Column): JsonObject {
  const rest = eachMapOf(table, column, (cells) => withValue(cells, [column.name], undefined));
  const rankings = itemsOf(rest.priorities).filter(
    (each) => column.side !== "then" || at(each, "output") !== column.name,
  );
  return withValue(rest, ["priorities"], rankings.length > 0 ? rankings : undefined);
}

export function renameColumn(table: JsonObject, column: Column, to: string): JsonObject {
  const renamed = eachMapOf(table, column, (cells) => withFieldRenamed(cells, column.name, to));
  const ranked = itemsOf(table.priorities).findIndex((each) => at(each, "output") === column.name);
  return column.side === "then" && ranked >= 0
    ? withValue(renamed, ["priorities", String(ranked), "output"], to)
    : renamed;
}

/** Among the inputs, or among the outputs. */
export function moveColumn(table: JsonObject, { side, name }: Column, by: number): JsonObject {
  const order = (of: Column["side"]) => {
    const names = namesOn(table, of);
    return of === side ? moved(names, names.indexOf(name), names.indexOf(name) + by) : names;
  };
  // The outputs have the order of the first rule, so that needs them all.
  const path = ["rules", "0", "then"];
  const first = { ...(blankRule(table).then as JsonObject), ...(at(table, ...path) as JsonObject) };
  return inColumns(side === "then" ? withValue(table, path, first) : table, {
    inputs: order("when"),
    outputs: order("then"),
  });
}

/** From that rule and column on, with more rules if they are needed. The texts must fit the columns. */
export function withCells(table: JsonObject, top: number, left: number, texts: string[][]): JsonObject {
  const columns = gridColumns(table).slice(left);
  const [rules, blank] = [rulesOf(table), blankRule(table)];
  const filled = texts.map((row, i) =>
    columns
      .slice(0, row.length)
      .reduce(
        (rule, column, j) =>
          cellText(column.side, at(rule, ...cellPath(column))) === row[j]
            ? rule
            : withValue(rule, cellPath(column), cellValue(column.side, row[j]?.trim() ?? "")),
        rules[top + i] ?? blank,
      ),
  );
  const all = [...rules.slice(0, top), ...filled, ...rules.slice(top + filled.length)];
  return inColumns({ ...table, rules: all }, { inputs: namesOn(table, "when"), outputs: namesOn(table, "then") });
}

export function namesOn(table: JsonObject, side: Column["side"]): string[] {
  return gridColumns(table).flatMap((column) => (column.side === side ? column.name : []));
}

function blankRule(table: JsonObject): JsonObject {
  return { then: Object.fromEntries(namesOn(table, "then").map((name) => [name, null])) };
}

/** Changes every map that has the column among its fields. */
function eachMapOf(table: JsonObject, { side, name }: Column, change: (cells: JsonObject) => JsonObject): JsonObject {
  const changed = (holder: JsonObject, field: string) =>
    at(holder, field, name) === undefined ? holder : { ...holder, [field]: change(holder[field] as JsonObject) };
  const rules = rulesOf(table).map((rule) => changed(rule, side));
  return changed(rules.length > 0 ? { ...table, rules } : table, side === "when" ? "inputs" : "otherwise");
}

function moved<T>(items: T[], from: number, to: number): T[] {
  return to < 0 || to >= items.length
    ? items
    : items.toSpliced(from, 1).toSpliced(to, 0, ...items.slice(from, from + 1));
}
