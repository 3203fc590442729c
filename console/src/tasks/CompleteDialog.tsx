import { queryOptions, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../api/client";
import { hasCode, ifGone } from "../api/errors";
import { REFRESH } from "../api/queries";
import type { ExternalTask } from "../api/types";
import { show, type Json, type JsonObject } from "../model/json";
import { FormDialog } from "../questions/FormDialog";
import { sessionQuery, useName } from "../shell/session";
import { ActionDialog } from "../ui/Dialog";
import { DialogButton } from "../ui/DialogButton";
import { Notice } from "../ui/Notice";
import { toast } from "../ui/Toasts";
import { EMPTY_ROW, VariableRows, variablesOf } from "../ui/VariableRows";
import { Due } from "./Due";
import { Facts } from "./Facts";

export const TASK_IS_GONE =
  "This task is no longer waiting. Someone may have completed it, or its instance has moved on.";

export const taskQuery = (id: string) =>
  queryOptions({ queryKey: ["task", id], queryFn: () => api.get("/tasks/{id}", { path: { id } }) });

/** Nothing, while someone else has claimed the task. */
export function Complete({ task, className }: { task: ExternalTask; className?: string }) {
  const me = useName();
  return (
    (task.assignee ?? me) === me && (
      <DialogButton
        detached
        needs={task.guarded ? "assignee" : "worker"}
        className={className}
        dialog={(close) => <CompleteDialog task={task} onClose={close} />}
      >
        {task.form ? "Answer…" : "Complete…"}
      </DialogButton>
    )
  );
}

function CompleteDialog({ task, onClose }: { task: ExternalTask; onClose: () => void }) {
  const { data: now = task, error } = useQuery({ ...taskQuery(task.id), refetchInterval: REFRESH.cheap });
  const me = useName();
  const access = useQuery(sessionQuery).data;
  const [rows, setRows] = useState([EMPTY_ROW]);

  async function complete(variables: JsonObject) {
    const path = { id: task.id };
    const isCandidate =
      !access?.name || now.candidates.length === 0 || now.candidates.some((group) => access.groups.includes(group));
    // The server lets anyone complete an open task over a claim, and an operator answer only what they have claimed.
    if (!now.guarded || (now.assignee === null && !isCandidate))
      await api.post("/tasks/{id}/claim", { path, body: { assignee: me } }).catch(ifGone(TASK_IS_GONE));
    await api.post("/tasks/{id}/complete", { path, body: { variables } }).catch(ifGone(TASK_IS_GONE));
    toast("The task is completed.");
  }

  const dialog = {
    title: now.name ?? now.step,
    obstacle: hasCode(error, "not-found")
      ? TASK_IS_GONE
      : hasCode(error, "already-claimed")
        ? error.message
        : (now.assignee ?? me) === me
          ? undefined
          : `${now.assignee} has claimed this task.`,
    onClose,
  };
  const about = (
    <>
      {show([now.input, now.description, now.form]) !== show([task.input, task.description, task.form]) && (
        <Notice tone="warn">The task has changed since you opened it.</Notice>
      )}
      {now.description !== null && <p className="question">{now.description}</p>}
      {now.dueAt !== null && (
        <p className="actions muted">
          Due <Due at={now.dueAt} />
        </p>
      )}
      {now.input !== null && (
        <section className="about" aria-label="What it is about">
          <Facts value={now.input as Json} />
        </section>
      )}
    </>
  );
  return now.form ? (
    <FormDialog {...dialog} form={now.form as Json} send={complete}>
      {about}
    </FormDialog>
  ) : (
    <ActionDialog {...dialog} action="Complete" run={async () => complete(variablesOf(rows))}>
      {about}
      <VariableRows label="Answer" rows={rows} onChange={setRows} />
    </ActionDialog>
  );
}
