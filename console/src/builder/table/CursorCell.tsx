import { useEffect, useRef, type ClipboardEvent, type KeyboardEvent } from "react";
import { cellPath, type Column } from "../../model/table";
import { Scope } from "../forms/scope";
import type { Editor } from "../useEditor";
import { CellInput } from "./CellInput";
import type { Grid } from "./useGrid";

const STEPS = new Map<string, [rows: number, columns: number]>([
  ["ArrowUp", [-1, 0]],
  ["ArrowDown", [1, 0]],
  ["ArrowLeft", [0, -1]],
  ["ArrowRight", [0, 1]],
  ["Enter", [1, 0]],
  ["Tab", [0, 1]],
]);

interface Props {
  editor: Editor;
  grid: Grid;
  column: Column;
  /** The visit at which the cursor was last put into a cell. One that only follows a change takes no focus. */
  focusedRef: { current: number };
}

/** The one cell of the rules that can be typed in. While all its text is selected, keys act on cells and not on letters. */
export function CursorCell({ editor, grid, column, focusedRef }: Props) {
  const { cursor, corner, visit } = grid;
  const input = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (focusedRef.current === visit) return;
    focusedRef.current = visit;
    input.current?.focus();
    input.current?.select();
  }, [focusedRef, visit]);

  const isWhole = ({ selectionStart, selectionEnd, value }: HTMLTextAreaElement) =>
    grid.isRange || (selectionStart === 0 && selectionEnd === value.length);

  function actionFor({ key, shiftKey, ctrlKey, metaKey, currentTarget: text }: KeyboardEvent<HTMLTextAreaElement>) {
    const takeBack = (direction: "undo" | "redo") => () => {
      editor.takeBack(direction);
      grid.revisit();
    };
    if (ctrlKey || metaKey) {
      if (key.toLowerCase() === "z") return takeBack(shiftKey ? "redo" : "undo");
      if (key === "y") return takeBack("redo");
      return key === "a" && isWhole(text) ? () => grid.selectAll() : undefined;
    }
    if (key === "F2") return () => text.setSelectionRange(text.value.length, text.value.length);
    if (key === "Delete" || key === "Backspace") return grid.isRange ? () => grid.clear() : undefined;
    const [rows, columns] = STEPS.get(key) ?? [];
    if (rows === undefined || columns === undefined) return undefined;
    const isArrow = key.startsWith("Arrow");
    const isAtEdge = !shiftKey && (columns < 0 ? text.selectionEnd === 0 : text.selectionStart === text.value.length);
    if (isArrow && columns !== 0 && !isWhole(text) && !isAtEdge) return undefined;
    const [from, sign] = shiftKey ? (isArrow ? [corner, 1] : [cursor, -1]) : [cursor, 1];
    const to = { row: from.row + sign * rows, column: from.column + sign * columns };
    // At the end of a row, Tab leaves the table.
    if (grid.texts[to.row]?.[to.column] === undefined) return key === "Tab" ? undefined : () => grid.go(cursor);
    return shiftKey && isArrow ? () => grid.extend(to) : () => grid.go(to);
  }

  function copy(event: ClipboardEvent<HTMLTextAreaElement>) {
    if (!isWhole(event.currentTarget)) return;
    event.preventDefault();
    event.clipboardData.setData("text/plain", grid.copy());
    if (event.type === "cut") grid.clear();
  }

  const path = ["rules", String(cursor.row), ...cellPath(column)];
  return (
    <Scope path={path.slice(0, -1)}>
      <CellInput
        ref={input}
        name={path.at(-1) ?? ""}
        label={`Rule ${cursor.row + 1}, ${column.name}`}
        side={column.side}
        onInput={() => grid.isRange && grid.point(cursor.column)}
        onKeyDown={(event) => {
          const action = event.nativeEvent.isComposing ? undefined : actionFor(event);
          if (action) event.preventDefault();
          action?.();
        }}
        onCopy={copy}
        onCut={copy}
        onPaste={(event) => {
          const text = event.clipboardData.getData("text/plain");
          if (!isWhole(event.currentTarget) && !/[\t\n]/.test(text)) return;
          event.preventDefault();
          if (text !== "") grid.paste(text);
        }}
      />
    </Scope>
  );
}
