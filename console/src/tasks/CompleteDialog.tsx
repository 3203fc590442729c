import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../api/client";
import { flowsQuery, versionQuery } from "../api/queries";
import type { ExternalTask } from "../api/types";
import { Value } from "../publish/Changes";
import { at, textOf, type Json } from "../model/json";
import { ActionDialog } from "../ui/Dialog";
import { EMPTY_ROW, VariableRows, variablesOf } from "../ui/VariableRows";
import { toast } from "../ui/Toasts";

/** What the flow's current version calls the task's step. */
export function useStepText({ flow, step }: ExternalTask) {
  const version = useQuery({ ...flowsQuery, refetchOnMount: false }).data?.find(({ key }) => key === flow)?.version;
  const content = useQuery({
    ...versionQuery(flow, version ?? 0),
    enabled: version !== undefined,
    refetchOnMount: false,
  }).data?.flow;
  const text = (name: string) => textOf(at(content as Json | undefined, "steps", step, name));
  return { title: text("name") ?? step, description: text("description") };
}

export function CompleteDialog({ task, onClose }: { task: ExternalTask; onClose: () => void }) {
  const { title, description } = useStepText(task);
  const [variables, setVariables] = useState([EMPTY_ROW]);

  async function complete() {
    await api.post("/tasks/{id}/complete", { path: { id: task.id }, body: { variables: variablesOf(variables) } });
    toast("The task is completed.");
  }

  return (
    <ActionDialog title={title} action="Complete" run={complete} onClose={onClose}>
      {description !== undefined && <p>{description}</p>}
      {task.input !== null && (
        <div className="field">
          <span className="label">About</span>
          <Value value={task.input} />
        </div>
      )}
      <VariableRows label="Answer" rows={variables} onChange={setVariables} />
    </ActionDialog>
  );
}
