import { CircleAlert, TriangleAlert } from "lucide-react";
import { memo, type ReactNode } from "react";
import { isWithin, pointerOf, type Path } from "../../model/json";
import { cellPath, type Column } from "../../model/table";
import type { PlacedProblem } from "../forms/scope";
import { columnId } from "./useGrid";

interface Props {
  row: number;
  path: Path;
  columns: Column[];
  texts: string[];
  /** The first and the last of its columns that are. */
  selected?: [number, number];
  problems: PlacedProblem[];
  warnings: PlacedProblem[];
  cursor?: { column: number; input: ReactNode };
}

function RuleRowView({ row, path, columns, texts, selected, problems, warnings, cursor }: Props) {
  const notes = [
    ...problems.map(({ message }) => ({ message, tone: "bad", Icon: CircleAlert })),
    ...warnings.map(({ message }) => ({ message, tone: "warn", Icon: TriangleAlert })),
  ];
  return (
    <>
      <tr className={notes[0] && `noted ${notes[0].tone}`}>
        <th scope="row">{row + 1}</th>
        {columns.map((column, i) => {
          const cell = [...path, ...cellPath(column)];
          const isInvalid = problems.some((problem) => isWithin(problem.path, cell));
          return (
            <td
              key={columnId(column)}
              className={isInvalid ? `${column.side} invalid` : column.side}
              tabIndex={-1}
              aria-selected={selected !== undefined && i >= selected[0] && i <= selected[1]}
              data-row={row}
              data-column={i}
              data-path={pointerOf(cell)}
            >
              {cursor?.column === i ? cursor.input : <span title={texts[i]}>{texts[i]}</span>}
            </td>
          );
        })}
      </tr>
      {notes.map(({ message, tone, Icon }, i) => (
        <tr key={i} className={`note ${tone}`}>
          <td />
          <td colSpan={columns.length}>
            <Icon /> {message}
          </td>
        </tr>
      ))}
    </>
  );
}

/** A keystroke draws one row again, and not a thousand. */
export const RuleRow = memo(
  RuleRowView,
  (before, after) => !before.cursor && !after.cursor && JSON.stringify(before) === JSON.stringify(after),
);
