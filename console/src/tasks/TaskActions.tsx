import { useState } from "react";
import { api } from "../api/client";
import { ifGone } from "../api/errors";
import type { ExternalTask } from "../api/types";
import { useName } from "../shell/session";
import { ActionButton } from "../ui/ActionButton";
import { ActionDialog } from "../ui/Dialog";
import { DialogButton } from "../ui/DialogButton";
import { Complete, TASK_IS_GONE } from "./CompleteDialog";

export function TaskActions({ task }: { task: ExternalTask }) {
  const me = useName();
  const path = { id: task.id };
  const { assignee } = task;
  const toggle = () =>
    assignee === null
      ? api.post("/tasks/{id}/claim", { path, body: { assignee: me } })
      : api.post("/tasks/{id}/unclaim", { path, query: { assignee } });
  return (
    <span className="actions">
      <DialogButton
        detached
        needs="operator"
        className="quiet"
        dialog={(close) => <ReassignDialog task={task} onClose={close} />}
      >
        Assign…
      </DialogButton>
      {(assignee ?? me) === me && (
        <ActionButton needs={task.guarded ? "assignee" : "worker"} run={() => toggle().catch(ifGone(TASK_IS_GONE))}>
          {assignee === null ? "Claim" : "Unclaim"}
        </ActionButton>
      )}
      <Complete task={task} className="primary" />
    </span>
  );
}

function ReassignDialog({ task, onClose }: { task: ExternalTask; onClose: () => void }) {
  const [name, setName] = useState(useName());
  const reassign = () =>
    api
      .post("/tasks/{id}/reassign", { path: { id: task.id }, body: { assignee: name.trim() } })
      .catch(ifGone(TASK_IS_GONE));
  return (
    <ActionDialog title={task.name ?? task.step} action="Assign" run={reassign} onClose={onClose}>
      {task.assignee !== null && <p>This takes the task from {task.assignee}.</p>}
      <label className="field">
        <span className="label">Assign it to</span>
        <input required pattern=".*\S.*" value={name} onChange={({ target }) => setName(target.value)} />
        <span className="hint">The name under which they sign in.</span>
      </label>
    </ActionDialog>
  );
}
