import type { ReactNode } from "react";

export interface Column<T> {
  title: string;
  cell: (row: T) => ReactNode;
  /** `actions` hides the title from sight. */
  kind?: "number" | "actions" | "main";
}

export function Table<T>({ rows, keyOf, columns }: { rows: T[]; keyOf: (row: T) => string; columns: Column<T>[] }) {
  return (
    <table>
      <thead>
        <tr>
          {columns.map(({ title, kind }) => (
            <th key={title} scope="col" className={kind && `${kind}-cell`}>
              <span className={kind === "actions" ? "unseen" : undefined}>{title}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={keyOf(row)}>
            {columns.map(({ title, kind, cell }) => (
              <td key={title} data-title={title} className={kind && `${kind}-cell`}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
