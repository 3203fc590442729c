import { queryOptions, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../api/client";
import { hasCode, ifGone } from "../api/errors";
import { flowsQuery, instanceQuery, REFRESH, versionQuery } from "../api/queries";
import type { ExternalTask } from "../api/types";
import type { FlowJson } from "../model/flow";
import { at, show, textOf } from "../model/json";
import { stepOf } from "../model/nesting";
import { Value } from "../publish/Changes";
import { useName } from "../shell/session";
import { ActionDialog } from "../ui/Dialog";
import { DialogButton } from "../ui/DialogButton";
import { Notice } from "../ui/Notice";
import { toast } from "../ui/Toasts";
import { EMPTY_ROW, VariableRows, variablesOf } from "../ui/VariableRows";

export const TASK_IS_GONE =
  "This task is no longer waiting. Someone may have completed it, or its instance has moved on.";

export const taskQuery = (id: string) =>
  queryOptions({ queryKey: ["task", id], queryFn: () => api.get("/tasks/{id}", { path: { id } }) });

/** What the task's step is called in the version that its instance is on. */
export function useStepText({ flow, step, instanceId }: ExternalTask) {
  const newest = useQuery({ ...flowsQuery, staleTime: REFRESH.cheap }).data?.find(({ key }) => key === flow)?.version;
  const instance = useQuery({ ...instanceQuery(instanceId), enabled: newest !== undefined && newest > 1 }).data;
  const version = newest === 1 ? newest : instance?.version;
  const content = useQuery({
    ...versionQuery(flow, version ?? 0),
    enabled: version !== undefined,
    refetchOnMount: false,
  }).data?.flow;
  const text = (name: string) => textOf(at(content && stepOf(content as FlowJson, step), name));
  return { title: text("name") ?? step, description: text("description") };
}

export function Complete({ task, className }: { task: ExternalTask; className?: string }) {
  return (
    <DialogButton
      detached
      needs="worker"
      className={className}
      dialog={(close) => <CompleteDialog task={task} onClose={close} />}
    >
      Complete…
    </DialogButton>
  );
}

function CompleteDialog({ task, onClose }: { task: ExternalTask; onClose: () => void }) {
  const { data: now = task, error } = useQuery({ ...taskQuery(task.id), refetchInterval: REFRESH.cheap });
  const me = useName();
  const { title, description } = useStepText(task);
  const [variables, setVariables] = useState([EMPTY_ROW]);

  async function complete() {
    await api
      .post("/tasks/{id}/complete", { path: { id: task.id }, body: { variables: variablesOf(variables) } })
      .catch(ifGone(TASK_IS_GONE));
    toast("The task is completed.");
  }

  return (
    <ActionDialog
      title={title}
      action="Complete"
      obstacle={hasCode(error, "not-found") ? TASK_IS_GONE : undefined}
      run={complete}
      onClose={onClose}
    >
      {now.assignee !== null && now.assignee !== me && (
        <Notice tone="info">{now.assignee} has claimed this task.</Notice>
      )}
      {show(now.input) !== show(task.input) && (
        <Notice tone="warn">What it is about has changed since you opened it.</Notice>
      )}
      {description !== undefined && <p>{description}</p>}
      {now.input !== null && (
        <div className="field">
          <span className="label">About</span>
          <Value value={now.input} />
        </div>
      )}
      <VariableRows label="Answer" rows={variables} onChange={setVariables} />
    </ActionDialog>
  );
}
