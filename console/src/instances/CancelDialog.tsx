import { useState } from "react";
import { api } from "../api/client";
import type { Instance } from "../api/types";
import { CANCEL_STEP, type FlowJson } from "../model/flow";
import { at } from "../model/json";
import { stepsIn } from "../model/nesting";
import { ActionDialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";

interface Props {
  instance: Instance;
  /** Of its version, if that has been read. */
  flow: FlowJson | undefined;
  onClose: () => void;
}

export function CancelDialog({ instance: { id, waits }, flow, onClose }: Props) {
  const isCancelling = waits.some(({ step }) => step === CANCEL_STEP);
  const canUndo = !isCancelling && (!flow || stepsIn(flow).some(({ step }) => at(step, "undo") !== undefined));
  const [undo, setUndo] = useState(canUndo && flow !== undefined);
  async function cancel() {
    const { state, endedAt } = await api.post("/instances/{id}/cancel", {
      path: { id },
      body: undo ? { undo } : undefined,
    });
    if (endedAt !== null && state !== "cancelled")
      throw new Error(`It has ${state} meanwhile, so nothing was cancelled.`);
  }
  return (
    <ActionDialog
      title="Cancel this instance?"
      action={undo ? "Cancel and undo" : "Cancel the instance"}
      danger
      run={cancel}
      onClose={onClose}
    >
      <p>
        {undo
          ? "All its paths end now. Each step that it has done and that has an undo is then taken back, from the latest, and it ends as cancelled."
          : "It ends now, and so do the instances that it has called. What it has done stays done."}{" "}
        Its history stays, and it cannot be resumed.
      </p>
      {canUndo && (
        <label className="check">
          <input type="checkbox" checked={undo} onChange={({ target }) => setUndo(target.checked)} />
          And undo what it has done
        </label>
      )}
      {!undo && waits.some(({ type }) => type === "undo") && (
        <Notice tone="warn">It is undoing steps now. Those that are left would never be undone.</Notice>
      )}
    </ActionDialog>
  );
}
