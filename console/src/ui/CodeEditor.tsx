import { autocompletion, closeBrackets } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { Annotation, Transaction, type Extension } from "@codemirror/state";
import { EditorView, keymap, placeholder as hint, type ViewUpdate } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { useEffect, useEffectEvent, useRef } from "react";
import type { Mark } from "../model/yaml";

interface Props {
  label: string;
  text: string;
  onChange: (text: string) => void;
  /** Called once. */
  language: () => Extension;
  placeholder?: string;
  marks?: Mark[];
  /** Where the cursor belongs in a `text` that was not typed. */
  cursor?: number;
  /** Without a selection when the cursor leaves. */
  onSelect?: (selection: { from: number; to: number } | undefined) => void;
  className?: string;
}

const fromOutside = Annotation.define<boolean>();

export function CodeEditor(props: Props) {
  const { label, text, onChange, language, placeholder = "", marks, cursor, onSelect, className = "" } = props;
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const report = useEffectEvent(({ docChanged, focusChanged, selectionSet, transactions, state, view }: ViewUpdate) => {
    if (docChanged && !transactions.some((each) => each.annotation(fromOutside))) onChange(state.doc.toString());
    if (docChanged || focusChanged || selectionSet) onSelect?.(view.hasFocus ? state.selection.main : undefined);
  });
  const show = useEffectEvent((editor: EditorView) => replaceText(editor, text, cursor));
  const create = useEffectEvent(
    (parent: HTMLElement, onUpdate: (update: ViewUpdate) => void) =>
      new EditorView({
        parent,
        doc: text,
        extensions: [
          language(),
          history(),
          closeBrackets(),
          bracketMatching(),
          autocompletion({ icons: false }),
          syntaxHighlighting(classHighlighter),
          keymap.of([...defaultKeymap, ...historyKeymap]),
          hint(placeholder),
          EditorView.lineWrapping,
          EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
          EditorView.updateListener.of(onUpdate),
        ],
      }),
  );

  useEffect(() => {
    const created = host.current && create(host.current, (update) => report(update));
    view.current = created;
    return () => created?.destroy();
  }, []);

  useEffect(() => {
    if (view.current) show(view.current);
  }, [text]);

  useEffect(() => {
    const editor = view.current;
    if (!editor || !marks) return;
    const within = (offset: number) => Math.min(offset, editor.state.doc.length);
    const diagnostics = marks.map(({ from, to, message }) => ({
      from: within(from),
      to: within(to),
      message,
      severity: "error" as const,
    }));
    editor.dispatch(setDiagnostics(editor.state, diagnostics));
  }, [marks]);

  return <div ref={host} className={`code-editor ${className}`} />;
}

/** Replaces only what differs on either side of the cursor, so that the scroll position stays. */
function replaceText(view: EditorView, text: string, cursor: number | undefined) {
  const old = view.state.doc.toString();
  if (old === text) return;
  const { head } = view.state.selection.main;
  view.dispatch({
    ...(cursor === undefined
      ? { changes: changeBetween(old, text, 0) }
      : {
          changes: [
            changeBetween(old.slice(0, head), text.slice(0, cursor), 0),
            changeBetween(old.slice(head), text.slice(cursor), head),
          ],
          selection: { anchor: cursor },
        }),
    annotations: [fromOutside.of(true), Transaction.addToHistory.of(false)],
  });
}

function changeBetween(old: string, text: string, offset: number) {
  const shorter = Math.min(old.length, text.length);
  let head = 0;
  while (head < shorter && old[head] === text[head]) head++;
  let tail = 0;
  while (tail < shorter - head && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { from: offset + head, to: offset + old.length - tail, insert: text.slice(head, text.length - tail) };
}
