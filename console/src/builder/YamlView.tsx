import { yaml } from "@codemirror/lang-yaml";
import { lineNumbers } from "@codemirror/view";
import { useEffect, useMemo, useState } from "react";
import { ApiError } from "../api/errors";
import type { FlowJson } from "../model/flow";
import { equal, pathOf, show, withValue } from "../model/json";
import { markPaths, parseYaml, writeYaml, type Mark } from "../model/yaml";
import { CodeEditor } from "../ui/CodeEditor";
import { Notice } from "../ui/Notice";
import type { DraftSession } from "./DraftSession";
import { readFlow } from "./files";
import type { Editor } from "./useEditor";

const PAUSE_MILLIS = 400;
const RETRY_MILLIS = 1_500;

/** The draft as text, without its layout. What is typed becomes an edit once it reads as a flow. */
export function YamlView({ editor: { session, state, problems } }: { editor: Editor }) {
  const content = useMemo(() => withValue(state.flow, ["layout"], undefined), [state.flow]);
  // Text that means what the draft does stays as it was typed.
  const [accepted, setAccepted] = useState<{ text: string; flow: FlowJson }>();
  const written = useMemo(
    () => (accepted && equal(accepted.flow, content) ? accepted.text : writeYaml(content)),
    [accepted, content],
  );
  const { typed } = state;
  const [refusal, setRefusal] = useState<{ text: string; marks: Mark[] }>();
  const refused = refusal?.text === typed?.text ? refusal?.marks : undefined;
  const marks = useMemo(
    () => (typed ? (refused ?? []) : markPaths(written, problems)),
    [typed, refused, written, problems],
  );

  useEffect(() => {
    if (!typed) return;
    const stop = new AbortController();
    const attempt = async () => {
      const read = await readTyped(session, typed.text, stop.signal);
      if (stop.signal.aborted) return;
      if (!read) {
        timer = setTimeout(() => void attempt(), RETRY_MILLIS);
      } else if (Array.isArray(read)) {
        setRefusal({ text: typed.text, marks: read });
      } else {
        setAccepted({ text: typed.text, flow: read });
        session.merge(typed.base, read, "yaml");
        session.type(undefined);
      }
    };
    let timer = setTimeout(() => void attempt(), PAUSE_MILLIS);
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [session, typed]);

  return (
    <aside className="yaml-view" aria-label="YAML">
      <CodeEditor
        label="The flow as YAML"
        text={typed?.text ?? written}
        marks={marks}
        language={() => [yaml(), lineNumbers()]}
        onChange={(text) => session.type({ text, base: typed?.base ?? content })}
      />
      {refused && (
        <Notice tone="bad">
          Not saved yet. {refused[0]?.message}{" "}
          <button className="link" onClick={() => session.type(undefined)}>
            Discard this text
          </button>
        </Notice>
      )}
    </aside>
  );
}

/** The flow, or what is wrong with the text, or undefined while the server is away. */
async function readTyped(session: DraftSession, text: string, signal: AbortSignal) {
  const { errors } = parseYaml(text);
  if (errors) return errors;
  const { key } = session.state.get().saved;
  try {
    const { flow } = await readFlow(new Blob([text]), signal);
    return show(flow.key) === key ? flow : markPaths(text, [{ path: ["key"], message: `The key must stay ${key}.` }]);
  } catch (error) {
    if (!(error instanceof ApiError) || error.isPassing) return undefined;
    const problems = error.problem.problems ?? [{ path: "", message: error.message }];
    return markPaths(
      text,
      problems.map(({ path, message }) => ({ path: pathOf(path), message })),
    );
  }
}
