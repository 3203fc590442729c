import { useState } from "react";
import { at, isObject, withValue, type JsonObject } from "../../model/json";
import { stepOf, stepPath } from "../../model/nesting";
import { addressOf } from "../../model/parts";
import { readCells, writeCells } from "../../model/spreadsheet";
import { cellPath, cellText, gridColumns, rulesOf, withCells, type Column } from "../../model/table";
import { count } from "../../ui/format";
import { toast } from "../../ui/Toasts";
import type { Editor } from "../useEditor";

export interface Cell {
  row: number;
  column: number;
}

/** A cell by its rule's key and its column's name, so that it is followed when either moves, or else by its place. */
interface Mark extends Cell {
  ruleKey?: string;
  columnId?: string;
}

export type Grid = ReturnType<typeof useGrid>;

export function columnId({ side, name }: Column): string {
  return `${side} ${name}`;
}

/** A decision table's cells, those of them that are selected, and what can be done to those. */
export function useGrid({ flow, state, session }: Editor, id: string) {
  const path = stepPath(flow, id);
  const step = stepOf(flow, id);
  const table = isObject(step) ? step : {};
  const [rules, columns] = [rulesOf(table), gridColumns(table)];
  const ruleKeys = rules.map((_, i) => addressOf(state.parts, [...path, "rules", String(i)]).key);
  const columnIds = columns.map(columnId);

  const markOf = (cell: Cell): Mark => ({ ...cell, ruleKey: ruleKeys[cell.row], columnId: columnIds[cell.column] });
  const [marks, setMarks] = useState<{ cursor: Mark; corner?: Mark }>({ cursor: markOf({ row: 0, column: 0 }) });
  /** Goes up when the cursor is to be put into its cell anew. */
  const [visit, setVisit] = useState(0);
  const find = (all: string[], known: string | undefined, place: number) =>
    all.includes(known ?? "") ? all.indexOf(known ?? "") : Math.max(0, Math.min(place, all.length - 1));
  const cellOf = (mark: Mark): Cell => ({
    row: find(ruleKeys, mark.ruleKey, mark.row),
    column: find(columnIds, mark.columnId, mark.column),
  });
  const [cursor, corner] = [cellOf(marks.cursor), cellOf(marks.corner ?? marks.cursor)];
  // A rule that was added for the cursor has its key only now.
  if (marks.cursor.ruleKey !== ruleKeys[cursor.row]) setMarks({ ...marks, cursor: markOf(cursor) });
  const [top, bottom] = [Math.min(cursor.row, corner.row), Math.max(cursor.row, corner.row)];
  const [left, right] = [Math.min(cursor.column, corner.column), Math.max(cursor.column, corner.column)];
  const texts = rules.map((rule) => columns.map((column) => cellText(column.side, at(rule, ...cellPath(column)))));
  const selectedTexts = () => texts.slice(top, bottom + 1).map((row) => row.slice(left, right + 1));

  const change = (command: (table: JsonObject) => JsonObject) =>
    session.change((before) => withValue(before, path, command(table)));
  const revisit = () => setVisit((before) => before + 1);

  function paste(text: string) {
    const pasted = readCells(text).filter((row, _, all) => all.length === 1 || row.some((cell) => cell.trim() !== ""));
    const isHeading = (cell: string, i: number) => cell.trim().toLowerCase() === columns[left + i]?.name.toLowerCase();
    const rows = pasted.length > 1 && pasted[0]?.every(isHeading) ? pasted.slice(1) : pasted;
    const width = rows.reduce((most, row) => Math.max(most, row.findLastIndex((cell) => cell.trim() !== "") + 1), 0);
    if (left + width > columns.length) {
      const room = `From here on the table has ${count(columns.length - left, "column")}, and those cells need ${width}.`;
      return toast(`Nothing was pasted. ${room} Add inputs or outputs first.`, "warn");
    }
    change((before) => withCells(before, top, left, rows));
    setMarks({
      cursor: markOf({ row: top, column: left }),
      corner: { row: top + rows.length - 1, column: left + Math.max(0, width - 1) },
    });
    revisit();
  }

  return {
    path,
    table,
    columns,
    ruleKeys,
    texts,
    cursor,
    corner,
    range: { top, bottom, left, right },
    isRange: top < bottom || left < right,
    visit,
    change,
    paste,
    revisit,

    /** Puts the cursor there. */
    go(cell: Cell) {
      setMarks({ cursor: markOf(cell) });
      revisit();
    },
    /** The same for a cell that is being added. */
    expect(cell: Cell) {
      setMarks({ cursor: cell });
      revisit();
    },
    /** Chooses a column while the cursor is in its heading. */
    point: (column: number) => setMarks({ cursor: markOf({ row: cursor.row, column }) }),
    extend: (cell: Cell) => setMarks({ ...marks, corner: markOf(cell) }),
    selectAll() {
      setMarks({
        cursor: markOf({ row: 0, column: 0 }),
        corner: markOf({ row: rules.length - 1, column: columns.length - 1 }),
      });
      revisit();
    },
    /** The whole table goes with its headings. */
    copy() {
      const isWhole = bottom - top + 1 === rules.length && right - left + 1 === columns.length;
      return writeCells([...(isWhole ? [columns.map(({ name }) => name)] : []), ...selectedTexts()]);
    },
    clear() {
      change((before) =>
        withCells(
          before,
          top,
          left,
          selectedTexts().map((row) => row.map(() => "")),
        ),
      );
      revisit();
    },
  };
}
