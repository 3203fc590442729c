import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate } from "react-router";
import { api } from "../api/client";
import { ActionDialog } from "../ui/Dialog";
import { count } from "../ui/format";
import { Notice } from "../ui/Notice";

export function DeleteFlowDialog({ flowKey: key, onClose }: { flowKey: string; onClose: () => void }) {
  const navigate = useNavigate();
  const [typed, setTyped] = useState("");
  const instances =
    useQuery({
      queryKey: ["instance count", { flow: key }],
      queryFn: ({ signal }) => api.post("/search/instances/count", { body: { flow: key }, signal }),
    }).data?.count ?? 0;
  async function remove() {
    if (typed !== key) throw new Error("What you have typed is not the flow's key.");
    await api.delete("/flows/{key}", { path: { key }, query: { eraseInstances: instances > 0 } });
    (await import("../builder/sessions")).forgetSession(key);
    await navigate("/");
  }
  return (
    <ActionDialog title="Delete this flow?" action="Delete the flow" danger run={remove} onClose={onClose}>
      <p>All its versions, its draft and its kept events are removed for good. Its key can then be used afresh.</p>
      {instances > 0 && (
        <Notice tone="warn">
          This also cancels and erases {count(instances, "instance")}, with all history and children.
        </Notice>
      )}
      <label className="field">
        <span className="label">
          Type its key, <code>{key}</code>
        </span>
        <input required autoComplete="off" value={typed} onChange={({ target }) => setTyped(target.value)} />
      </label>
    </ActionDialog>
  );
}
