import { SquareDashed } from "lucide-react";
import { useId } from "react";
import { outermost, scopeOf } from "../model/nesting";
import { scopesFor } from "../model/scopes";
import { StepOptions } from "./forms/plainFields";
import type { Editor } from "./useEditor";

/** No step has this id. */
const SEVERAL = "?";

/** Takes the selected steps into and out of scopes without the mouse. */
export function Nesting({ editor }: { editor: Editor }) {
  const { flow, selected } = editor;
  const id = useId();
  const [current = "", ...others] = new Set(outermost(flow, selected).map((step) => scopeOf(flow, step)));
  return (
    <div className="field">
      <div className="field-head">
        <label htmlFor={id}>In the scope</label>
      </div>
      <div className="row">
        <select
          id={id}
          value={others.length > 0 ? SEVERAL : current}
          onChange={({ target }) => editor.moveSelectionInto(target.value || undefined)}
        >
          {others.length > 0 && (
            <option value={SEVERAL} disabled>
              Several
            </option>
          )}
          <option value="">None</option>
          <StepOptions flow={flow} ids={scopesFor(flow, selected)} />
        </select>
        <button disabled={others.length > 0} onClick={() => editor.wrapSelection()}>
          <SquareDashed /> Into a new one
        </button>
      </div>
    </div>
  );
}
