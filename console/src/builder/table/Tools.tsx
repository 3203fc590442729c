import { ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Trash2 } from "lucide-react";
import { addColumn, addRule, moveColumn, moveRule, namesOn, removeColumn, removeRules } from "../../model/table";
import { IconButton } from "../../ui/IconButton";
import { AddButton } from "../forms/collections";
import type { Grid } from "./useGrid";

/** They act on the rule and the column that have the cursor. */
export function Tools({ grid }: { grid: Grid }) {
  const { table, columns, cursor, range, change } = grid;
  const { row } = cursor;
  const rules = grid.ruleKeys.length;
  const column = columns[cursor.column];
  const isFixed = !column || column.side === "name";
  const inputs = namesOn(table, "when").length;

  function insertRule() {
    const index = Math.min(rules, range.bottom + 1);
    change((before) => addRule(before, index));
    grid.expect({ row: index, column: 0 });
  }

  function insertColumn(side: "when" | "then") {
    change((before) => addColumn(before, side));
    grid.expect({ row, column: side === "when" ? inputs : columns.length - 1 });
  }

  const ruleMover = (by: number) => ({
    disabled: row + by < 0 || row + by >= rules,
    onClick: () => change((before) => moveRule(before, row, row + by)),
  });
  const columnMover = (by: number) => ({
    disabled: isFixed || columns[cursor.column + by]?.side !== column.side,
    onClick: () => column && change((before) => moveColumn(before, column, by)),
  });
  return (
    <div className="table-tools">
      <AddButton onClick={insertRule}>Rule</AddButton>
      <IconButton icon={ArrowUp} label="Move the rule up" {...ruleMover(-1)} />
      <IconButton icon={ArrowDown} label="Move the rule down" {...ruleMover(1)} />
      <IconButton
        icon={Trash2}
        label={range.top < range.bottom ? "Remove the rules" : "Remove the rule"}
        disabled={rules === 0}
        onClick={() => {
          change((before) => removeRules(before, range.top, range.bottom - range.top + 1));
          grid.expect({ row: range.top, column: cursor.column });
        }}
      />
      <hr />
      <AddButton onClick={() => insertColumn("when")}>Input</AddButton>
      <AddButton onClick={() => insertColumn("then")}>Output</AddButton>
      <IconButton icon={ArrowLeft} label="Move the column left" {...columnMover(-1)} />
      <IconButton icon={ArrowRight} label="Move the column right" {...columnMover(1)} />
      <IconButton
        icon={Trash2}
        label="Remove the column"
        disabled={isFixed}
        onClick={() => column && change((before) => removeColumn(before, column))}
      />
      <hr />
      <button className="small" onClick={() => grid.selectAll()}>
        Select all
      </button>
      <span className="hint spacer">Cells can be copied to a spreadsheet, and pasted from one.</span>
    </div>
  );
}
