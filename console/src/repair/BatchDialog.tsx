import { useState } from "react";
import { Link } from "react-router";
import { api } from "../api/client";
import { refreshViews } from "../api/queries";
import type { BatchRequest, BatchRun, InstanceSearch } from "../api/types";
import { useMay } from "../shell/session";
import { Dialog } from "../ui/Dialog";
import { count } from "../ui/format";
import { links } from "../ui/links";
import { Failure, Loaded } from "../ui/States";
import { useAction } from "../ui/useAction";
import { EMPTY_ROW, VariableRows, variablesOf, type VariableRow } from "../ui/VariableRows";
import { BatchProgress, useBatch } from "./BatchProgress";
import { OPERATIONS, type Operation } from "./operations";
import { StepChooser } from "./StepChooser";
import { useCurrentFlow } from "./useCurrentFlow";

interface Choice {
  operation: Operation;
  /** To move to, or to restart at. */
  step: string;
  variables: VariableRow[];
  undo: boolean;
}

type Search = InstanceSearch & { flow: string };

function requestOf(instances: Search, { operation, step, variables, undo }: Choice): BatchRequest {
  const fields: Partial<Record<Operation, () => Partial<BatchRequest>>> = {
    move: () => ({ from: instances.step, to: step, variables: variablesOf(variables) }),
    skip: () => ({ step: instances.step, variables: variablesOf(variables) }),
    restart: () => ({ at: step || undefined }),
    cancel: () => ({ undo }),
    set: () => ({ set: variablesOf(variables) }),
  };
  return { instances, do: operation, ...fields[operation]?.() };
}

/** What is run is exactly what was previewed: any change of the choice takes the preview away. */
export function BatchDialog({ search, onClose }: { search: Search; onClose: () => void }) {
  const [choice, setChoice] = useState<Choice>({ operation: "move", step: "", variables: [], undo: false });
  const [answered, setAnswered] = useState<{ choice: Choice; batch: BatchRun }>();
  const batch = useBatch(answered?.choice === choice ? answered.batch : undefined);
  const isPreviewed = batch?.dryRun === true && batch.state === "done";
  const hasBegun = batch?.dryRun === false;
  const { start, isPending, error } = useAction(
    async () => {
      const body = requestOf(search, choice);
      setAnswered({ choice, batch: await api.post("/batches", { query: { dryRun: !isPreviewed }, body }) });
    },
    { showsFailure: true },
  );
  const isDangerous = isPreviewed && ["cancel", "delete"].includes(choice.operation);
  function close() {
    if (batch?.dryRun && batch.state === "running" && batch.id !== null)
      api.post("/batches/{id}/stop", { path: { id: batch.id } }).catch(() => undefined);
    refreshViews();
    onClose();
  }
  return (
    <Dialog title={`Act on all that match, in ${search.flow}`} wide onClose={close}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          start();
        }}
      >
        <div className="dialog-body">
          {!hasBegun && <Fields search={search} choice={choice} onChange={setChoice} />}
          {batch && (
            <div ref={reveal}>
              <BatchProgress batch={batch} />
            </div>
          )}
          {hasBegun && batch.state === "running" && (
            <p className="hint">
              It goes on if you close this, and is listed among the <Link to={links.batches()}>batches</Link>.
            </p>
          )}
          {error && <Failure error={error} />}
        </div>
        <div className="dialog-foot">
          <button type="button" onClick={close}>
            {hasBegun ? "Done" : "Back"}
          </button>
          {!hasBegun && (
            <button
              className={isDangerous ? "danger" : "primary"}
              disabled={batch?.state === "running" || (isPreviewed && batch.done === 0)}
              aria-disabled={isPending}
              // The second click of a double click on Preview must not run it.
              onClick={(event) => event.detail > 1 && event.preventDefault()}
            >
              {isPreviewed ? `${OPERATIONS[choice.operation].verb} ${count(batch.done, "instance")}` : "Preview"}
            </button>
          )}
        </div>
      </form>
    </Dialog>
  );
}

function reveal(element: HTMLElement | null) {
  element?.scrollIntoView({ block: "nearest" });
}

function Fields({ search, choice, onChange }: { search: Search; choice: Choice; onChange: (to: Choice) => void }) {
  const { operation, step, variables, undo } = choice;
  const current = useCurrentFlow(search.flow);
  const mayDelete = useMay("admin");
  const choose = (changes: Partial<Choice>) => onChange({ ...choice, ...changes });
  return (
    <>
      <label className="field">
        <span className="label">Operation</span>
        <select
          value={operation}
          onChange={({ target }) =>
            choose({ operation: target.value as Operation, variables: target.value === "set" ? [EMPTY_ROW] : [] })
          }
        >
          {Object.entries(OPERATIONS)
            .filter(([each]) => each !== "delete" || mayDelete)
            .map(([each, { verb }]) => (
              <option key={each} value={each}>
                {verb} each
              </option>
            ))}
        </select>
        <span className="hint">{OPERATIONS[operation].meaning}</span>
      </label>
      {(operation === "move" || operation === "restart") && (
        <Loaded query={current}>
          {(flow) => (
            <StepChooser
              label={operation === "move" ? "To" : "At"}
              none={operation === "move" ? undefined : "The beginning"}
              flow={flow}
              from={search.step ?? undefined}
              value={step}
              onChange={(chosen) => choose({ step: chosen })}
            />
          )}
        </Loaded>
      )}
      {["move", "skip", "set"].includes(operation) && (
        <VariableRows label="Variables to set" rows={variables} onChange={(rows) => choose({ variables: rows })} />
      )}
      {operation === "cancel" && (
        <label className="check">
          <input type="checkbox" checked={undo} onChange={({ target }) => choose({ undo: target.checked })} />
          And undo what each has done
        </label>
      )}
    </>
  );
}
