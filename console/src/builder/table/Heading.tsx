import { pointerOf, withValue } from "../../model/json";
import { idOf } from "../../model/parts";
import { namesOn, renameColumn, type Column } from "../../model/table";
import { Problems } from "../forms/Field";
import { Scope, useField } from "../forms/scope";
import { CellInput } from "./CellInput";
import type { Grid } from "./useGrid";

const KEPT_EMPTY = { value: "" };

/** A column's name and, for an input, the value that its cells test. */
export function Heading({ grid, column, index }: { grid: Grid; column: Column; index: number }) {
  const { side, name } = column;
  const input = useField("inputs", name);
  const isChosen = index >= grid.range.left && index <= grid.range.right;
  if (side === "name")
    return (
      <th scope="col" className="name">
        {name}
      </th>
    );
  return (
    <th
      scope="col"
      className={isChosen ? `${side} chosen` : side}
      data-path={side === "when" ? pointerOf(input.path) : undefined}
      onFocus={() => grid.point(index)}
    >
      <ColumnName grid={grid} column={column} />
      {side === "then" ? undefined : input.value === undefined ? (
        <button className="link" onClick={() => grid.change((table) => withValue(table, ["inputs", name], ""))}>
          Make it an input
        </button>
      ) : (
        <Scope path={["inputs"]}>
          <CellInput
            name={name}
            label={`Value of ${name}`}
            side="then"
            whenEmpty={KEPT_EMPTY}
            placeholder="= expression"
          />
          <Problems messages={input.problems} />
        </Scope>
      )}
    </th>
  );
}

/** It changes when the typing is done, in every rule. */
function ColumnName({ grid, column }: { grid: Grid; column: Column }) {
  const { form, address: step } = useField();
  const { session } = form;
  const kind = column.side === "when" ? "input" : "output";
  const address = { key: step.key, field: pointerOf([kind, column.name]) };
  const label = `Name of the ${kind} ${column.name}`;
  const typed = form.unread.find((each) => idOf(each) === idOf(address));
  const problemWith = (name: string) =>
    name === ""
      ? "It needs a name."
      : name !== column.name && namesOn(grid.table, column.side).includes(name)
        ? "This name is in use."
        : undefined;
  const problem = typed && problemWith(typed.text.trim());

  function finish() {
    if (!typed || problem) return;
    session.keepUnread(address);
    grid.change((table) => renameColumn(table, column, typed.text.trim()));
  }

  return (
    <div className={typed ? "field unsaved" : "field"}>
      <input
        aria-label={label}
        aria-invalid={Boolean(problem)}
        autoComplete="off"
        spellCheck={false}
        value={typed?.text ?? column.name}
        onChange={({ target: { value: text } }) =>
          session.keepUnread(
            address,
            text === column.name
              ? undefined
              : { label, text, reason: problemWith(text.trim()) ?? "Enter confirms it." },
          )
        }
        onBlur={finish}
        onKeyDown={({ key }) => {
          if (key === "Enter") finish();
          if (key === "Escape") session.keepUnread(address);
        }}
      />
      {problem && <p className="problem">Not saved. {problem}</p>}
    </div>
  );
}
