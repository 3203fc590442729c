import { autocompletion, closeBrackets } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { Annotation, Transaction, type Extension } from "@codemirror/state";
import { EditorView, keymap, placeholder as hint } from "@codemirror/view";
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
  className?: string;
}

const fromOutside = Annotation.define<boolean>();

export function CodeEditor({ label, text, onChange, language, placeholder = "", marks, className = "" }: Props) {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const changed = useEffectEvent(onChange);
  const create = useEffectEvent(
    (parent: HTMLElement, onTyped: (text: string) => void) =>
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
          EditorView.updateListener.of(({ docChanged, transactions, state }) => {
            if (docChanged && !transactions.some((each) => each.annotation(fromOutside))) onTyped(state.doc.toString());
          }),
        ],
      }),
  );

  useEffect(() => {
    const created = host.current && create(host.current, (typed) => changed(typed));
    view.current = created;
    return () => created?.destroy();
  }, []);

  useEffect(() => {
    if (view.current) replaceText(view.current, text);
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

/** Replaces only what differs, so that the cursor and the scroll position stay. */
function replaceText(view: EditorView, text: string) {
  const old = view.state.doc.toString();
  if (old === text) return;
  const shorter = Math.min(old.length, text.length);
  let head = 0;
  while (head < shorter && old[head] === text[head]) head++;
  let tail = 0;
  while (tail < shorter - head && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  view.dispatch({
    changes: { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) },
    annotations: [fromOutside.of(true), Transaction.addToHistory.of(false)],
  });
}
