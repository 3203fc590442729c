import { yaml as yamlLanguage } from "@codemirror/lang-yaml";
import { lineNumbers } from "@codemirror/view";
import { useLayoutEffect, useMemo } from "react";
import { hasComment, markPaths } from "../model/yaml";
import { CodeEditor } from "../ui/CodeEditor";
import { Notice } from "../ui/Notice";
import { useStore } from "../ui/store";
import type { Editor } from "./useEditor";

export function YamlView({ editor: { session, state, problems } }: { editor: Editor }) {
  const { yaml } = session;
  const typed = useStore(yaml.state);
  const { text = "", status, marks: refusal } = typed ?? {};
  const isTaken = status === "taken";
  const marks = useMemo(
    () => (isTaken ? markPaths(text, problems) : (refusal ?? [])),
    [isTaken, text, problems, refusal],
  );
  const losesComments = useMemo(() => isTaken && hasComment(text), [isTaken, text]);

  useLayoutEffect(() => yaml.follow(), [yaml, state.parts, isTaken]);
  useLayoutEffect(() => () => yaml.select(undefined), [yaml]);

  return (
    <aside className="yaml-view" aria-label="YAML">
      {typed && (
        <CodeEditor
          label="The flow as YAML"
          text={text}
          cursor={typed.cursor}
          marks={marks}
          language={() => [yamlLanguage(), lineNumbers()]}
          onChange={(next) => yaml.type(next)}
          onSelect={(selection) => yaml.select(selection)}
        />
      )}
      {refusal && (
        <Notice tone="bad">
          Not saved yet. {refusal[0]?.message}{" "}
          <button className="link" onClick={() => yaml.discard()}>
            Discard this text
          </button>
        </Notice>
      )}
      {isTaken && typed?.base !== state.parts && (
        <Notice tone="info">
          The draft has changed. This text follows when the cursor leaves it, and what you type is merged.
        </Notice>
      )}
      {losesComments && <Notice tone="info">A draft keeps no comments. Put text that has a # in quotes.</Notice>}
    </aside>
  );
}
