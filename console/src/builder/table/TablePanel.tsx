import { useRef, type MouseEvent } from "react";
import { isWithin, pointerOf } from "../../model/json";
import { Problems } from "../forms/Field";
import { Scope, type PlacedProblem } from "../forms/scope";
import type { Editor } from "../useEditor";
import { CellInput } from "./CellInput";
import { CursorCell } from "./CursorCell";
import { Heading } from "./Heading";
import { RuleRow } from "./RuleRow";
import { Tools } from "./Tools";
import { columnId, useGrid, type Cell } from "./useGrid";
import { useWarnings } from "./useWarnings";

const LEFT_OUT = { value: undefined };

/** The selected decision table, as a grid under the canvas. */
export function TablePanel({ editor, id }: { editor: Editor; id: string }) {
  const grid = useGrid(editor, id);
  const { path, columns, cursor, range } = grid;
  const warnings = useWarnings(editor);
  const focusedRef = useRef(grid.visit);
  const within = (notes: PlacedProblem[], ...inner: string[]) =>
    notes.filter((note) => isWithin(note.path, [...path, ...inner]));
  const [inputs, outputs] = [
    columns.filter(({ side }) => side === "when"),
    columns.filter(({ side }) => side === "then"),
  ];
  const ofTable = editor.problems.filter((problem) =>
    ["rules", "inputs"].some((name) => pointerOf(problem.path) === pointerOf([...path, name])),
  );

  function extend(event: MouseEvent) {
    const cell = cellAt(event.target);
    if (!cell || event.buttons !== 1 || (event.type === "mousedown" && !event.shiftKey)) return;
    event.preventDefault();
    grid.extend(cell);
  }

  const column = columns[cursor.column];
  return (
    <Scope path={path}>
      <section className="table-panel" aria-label="Decision table">
        <Tools grid={grid} />
        <Problems messages={[...ofTable, ...within(editor.problems, "otherwise")].map(({ message }) => message)} />
        <div className="table-scroll">
          <table role="grid" aria-label={`Rules of ${id}`} aria-multiselectable>
            <thead>
              <tr className="sides">
                <td />
                {inputs.length > 0 && (
                  <th scope="colgroup" colSpan={inputs.length} className="when">
                    When
                  </th>
                )}
                {outputs.length > 0 && (
                  <th scope="colgroup" colSpan={outputs.length} className="then">
                    Then
                  </th>
                )}
                <td className="name" />
              </tr>
              <tr>
                <td />
                {columns.map((each, i) => (
                  <Heading key={columnId(each)} grid={grid} column={each} index={i} />
                ))}
              </tr>
            </thead>
            <tbody
              onMouseDown={extend}
              onMouseOver={extend}
              onFocus={({ target }) => {
                const cell = target.matches("td") && cellAt(target);
                if (cell) grid.go(cell);
              }}
            >
              {grid.ruleKeys.map((key, row) => (
                <RuleRow
                  key={key}
                  row={row}
                  path={[...path, "rules", String(row)]}
                  columns={columns}
                  texts={grid.texts[row] ?? []}
                  selected={row >= range.top && row <= range.bottom ? [range.left, range.right] : undefined}
                  problems={within(editor.problems, "rules", String(row))}
                  warnings={within(warnings, "rules", String(row))}
                  cursor={
                    row === cursor.row && column
                      ? {
                          column: cursor.column,
                          input: (
                            <CursorCell
                              key={grid.visit}
                              editor={editor}
                              grid={grid}
                              column={column}
                              focusedRef={focusedRef}
                            />
                          ),
                        }
                      : undefined
                  }
                />
              ))}
            </tbody>
            <tfoot>
              <tr>
                <th scope="row" colSpan={inputs.length + 1}>
                  Otherwise
                </th>
                {outputs.map(({ name }) => (
                  <td key={name} className="then" data-path={pointerOf([...path, "otherwise", name])}>
                    <Scope path={["otherwise"]}>
                      <CellInput name={name} label={`Otherwise, ${name}`} side="then" whenEmpty={LEFT_OUT} />
                    </Scope>
                  </td>
                ))}
                <td className="name" />
              </tr>
            </tfoot>
          </table>
        </div>
      </section>
    </Scope>
  );
}

function cellAt(target: EventTarget): Cell | undefined {
  const data = target instanceof Element ? target.closest<HTMLElement>("td[data-row]")?.dataset : undefined;
  return data && { row: Number(data.row), column: Number(data.column) };
}
