import { Plus, Trash2 } from "lucide-react";
import { numberOf, type Json, type JsonObject } from "../model/json";
import { IconButton } from "./IconButton";
import { readJson } from "./JsonField";

const KINDS = { text: "Text", number: "Number", yes: "Yes", no: "No", json: "JSON" };

export interface VariableRow {
  name: string;
  kind: keyof typeof KINDS;
  text: string;
}

export const EMPTY_ROW: VariableRow = { name: "", kind: "text", text: "" };

/** Variables for those who do not write JSON. Each says what it is, so that 007 and "true" are not guessed at. */
export function VariableRows({
  label,
  rows,
  onChange,
}: {
  label: string;
  rows: VariableRow[];
  onChange: (rows: VariableRow[]) => void;
}) {
  return (
    <fieldset className="variable-rows">
      <legend className="label">{label}</legend>
      {rows.map((row, i) => {
        const change = (changes: Partial<VariableRow>) => onChange(rows.with(i, { ...row, ...changes }));
        return (
          <div key={i} role="group" aria-label={`Variable ${i + 1}`}>
            <input
              aria-label="Name"
              placeholder="Name"
              value={row.name}
              onChange={({ target }) => change({ name: target.value })}
            />
            <select
              aria-label="Kind"
              value={row.kind}
              onChange={({ target }) => change({ kind: target.value as VariableRow["kind"] })}
            >
              {Object.entries(KINDS).map(([kind, title]) => (
                <option key={kind} value={kind}>
                  {title}
                </option>
              ))}
            </select>
            {row.kind === "yes" || row.kind === "no" ? (
              <code className="muted">{String(row.kind === "yes")}</code>
            ) : (
              <input
                aria-label="Value"
                placeholder="Value"
                value={row.text}
                onChange={({ target }) => change({ text: target.value })}
              />
            )}
            <IconButton icon={Trash2} label="Remove" onClick={() => onChange(rows.toSpliced(i, 1))} />
          </div>
        );
      })}
      <span>
        <button type="button" className="small" onClick={() => onChange([...rows, EMPTY_ROW])}>
          <Plus /> Add a variable
        </button>
      </span>
    </fieldset>
  );
}

/** Throws an error that names the variable at fault. Rows that were left empty count for nothing. */
export function variablesOf(rows: VariableRow[]): JsonObject {
  const filled = rows.filter(({ name, kind, text }) => name.trim() !== "" || text !== "" || kind !== "text");
  const names = filled.map(({ name }) => name.trim());
  const repeated = names.find((name, i) => names.indexOf(name) !== i);
  if (names.includes("")) throw new Error("Each variable needs a name.");
  if (repeated !== undefined) throw new Error(`The variable ${repeated} is given twice.`);
  return Object.fromEntries(filled.map((row) => [row.name.trim(), valueOf(row)]));
}

function valueOf({ name, kind, text }: VariableRow): Json {
  switch (kind) {
    case "text":
      return text;
    case "number":
      if (!/^-?(0|[1-9]\d*)(\.\d+)?$/.test(text.trim()))
        throw new Error(`${name} must be a number such as 1250.50, with no grouping.`);
      return numberOf(text.trim());
    case "json":
      return readJson(name, text);
    default:
      return kind === "yes";
  }
}
