import { useQuery } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import { useState } from "react";
import { versionQuery } from "../api/queries";
import { renameStep } from "../model/commands";
import { START, stepOf, type FlowJson } from "../model/flow";
import { FlowForm } from "./forms/FlowForm";
import { FormHead } from "./forms/FormHead";
import { FormContext } from "./forms/scope";
import { StartForm } from "./forms/StartForm";
import { StepForm } from "./forms/StepForm";
import type { Editor } from "./useEditor";

/** The form of whatever is selected. */
export function Inspector({ editor, version }: { editor: Editor; version: number | undefined }) {
  const { session, state, problems, only, selected } = editor;
  const published = useQuery({ ...versionQuery(state.saved.key, version ?? 0), enabled: version !== undefined }).data;
  // A renamed step keeps its form, and so the focus that has just moved on within it.
  const [renamed, setRenamed] = useState<{ id: string; key: string }>();
  const formKey = renamed && renamed.id === only ? renamed.key : (only ?? "");

  function rename(from: string, to: string) {
    const wasPublished =
      version !== undefined && (!published || stepOf(published.flow as FlowJson, from) !== undefined);
    session.change((flow) => renameStep(flow, from, to, wasPublished));
    setRenamed({ id: to, key: formKey });
    editor.select([to]);
  }

  function show(id: string) {
    editor.select([id]);
    editor.reveal([id]);
  }

  return (
    <FormContext value={{ flow: state.flow, problems, change: (command, group) => session.change(command, group) }}>
      <aside key={formKey} className="inspector" aria-label="Form">
        {only === START ? (
          <StartForm />
        ) : only !== undefined ? (
          <StepForm id={only} onRename={(to) => rename(only, to)} />
        ) : selected.length > 1 ? (
          <>
            <FormHead title={`${selected.length} steps`} />
            <div className="fields">
              <p className="muted">Drag one to move them all, or copy and paste them, also into another flow.</p>
              <div className="actions">
                <button onClick={() => editor.removeSelection()}>
                  <Trash2 /> Remove them
                </button>
              </div>
            </div>
          </>
        ) : (
          <FlowForm onSelect={show} />
        )}
      </aside>
    </FormContext>
  );
}
