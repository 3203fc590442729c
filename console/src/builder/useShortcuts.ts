import { useEffect, useEffectEvent } from "react";
import { positionsIn } from "../diagram/layout";
import { copySteps } from "../model/clipboard";
import { START } from "../model/flow";
import type { Editor } from "./useEditor";

/** The canvas's keys and clipboard. They work wherever the focus is, except in a field or a dialog. */
export function useShortcuts(editor: Editor): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const modifier = event.ctrlKey || event.metaKey ? (event.shiftKey ? "Mod+Shift+" : "Mod+") : "";
    const action = new Map([
      ["Mod+z", () => editor.takeBack("undo")],
      ["Mod+y", () => editor.takeBack("redo")],
      ["Mod+Shift+z", () => editor.takeBack("redo")],
      ["Mod+a", () => editor.select(editor.graph.cards.map(({ id }) => id))],
      ["Mod+g", () => editor.wrapSelection()],
      ["delete", () => editor.removeSelection()],
      ["backspace", () => editor.removeSelection()],
      ["escape", () => editor.select([])],
    ]).get(modifier + event.key.toLowerCase());
    if (action && isForCanvas(event)) {
      event.preventDefault();
      action();
    }
  });

  const onCopy = useEffectEvent((event: ClipboardEvent) => {
    const steps = editor.selected.filter((id) => id !== START);
    if (!isForCanvas(event) || steps.length === 0 || getSelection()?.toString()) return;
    event.preventDefault();
    event.clipboardData?.setData("text/plain", copySteps(editor.flow, steps, positionsIn(editor.graph.layout)));
    if (event.type === "cut") editor.removeSelection();
  });

  const onPaste = useEffectEvent((event: ClipboardEvent) => {
    if (isForCanvas(event)) editor.paste(event.clipboardData?.getData("text/plain") ?? "");
  });

  useEffect(() => {
    const stop = new AbortController();
    document.addEventListener("keydown", (event) => onKey(event), stop);
    document.addEventListener("copy", (event) => onCopy(event), stop);
    document.addEventListener("cut", (event) => onCopy(event), stop);
    document.addEventListener("paste", (event) => onPaste(event), stop);
    return () => stop.abort();
  }, []);
}

function isForCanvas({ target }: Event): boolean {
  return !(target instanceof Element && target.closest("input, textarea, select, .cm-editor, dialog, .table-panel"));
}
