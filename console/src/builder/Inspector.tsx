import { useQuery } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import { versionQuery } from "../api/queries";
import { START, typeOf, type FlowJson } from "../model/flow";
import { stepOf } from "../model/nesting";
import { FlowForm } from "./forms/FlowForm";
import { FormHead } from "./forms/FormHead";
import { FormContext } from "./forms/scope";
import { StartForm } from "./forms/StartForm";
import { StepForm } from "./forms/StepForm";
import { Nesting } from "./Nesting";
import { TablePanel } from "./table/TablePanel";
import type { Editor } from "./useEditor";

/** The form of whatever is selected. */
export function Inspector({ editor, version }: { editor: Editor; version: number | undefined }) {
  const { session, state, flow, problems, only, openKey, selected } = editor;
  const published = useQuery({ ...versionQuery(editor.key, version ?? 0), enabled: version !== undefined }).data;
  const wasPublished = (id: string) =>
    version !== undefined && (!published || stepOf(published.flow as FlowJson, id) !== undefined);

  return (
    <FormContext value={{ session, flow, problems, parts: state.parts, unread: state.unread }}>
      <aside key={openKey ?? only} className="inspector" aria-label="Form">
        {only === START ? (
          <StartForm />
        ) : only !== undefined ? (
          <StepForm id={only} wasPublished={wasPublished} nesting={<Nesting editor={editor} />} />
        ) : selected.length > 1 ? (
          <>
            <FormHead title={`${selected.length} steps`} />
            <div className="fields">
              <p className="muted">Drag one to move them all, or copy and paste them, also into another flow.</p>
              <Nesting editor={editor} />
              <div className="actions">
                <button onClick={() => editor.removeSelection()}>
                  <Trash2 /> Remove them
                </button>
              </div>
            </div>
          </>
        ) : (
          <FlowForm onShow={editor.show} />
        )}
      </aside>
      {only !== undefined && typeOf(stepOf(flow, only)) === "decide" && (
        <TablePanel key={`table ${openKey ?? ""}`} editor={editor} id={only} />
      )}
    </FormContext>
  );
}
