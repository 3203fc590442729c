import { useState } from "react";
import { useNavigate } from "react-router";
import { api } from "../api/client";
import { originFields, StartAt } from "../repair/StartAt";
import { ActionDialog } from "../ui/Dialog";
import { freshId } from "../ui/freshId";
import { EMPTY_ROW, VariableRows, variablesOf } from "../ui/VariableRows";
import { links } from "../ui/links";

export function StartInstanceDialog({ flowKey: key, onClose }: { flowKey: string; onClose: () => void }) {
  const navigate = useNavigate();
  const [id] = useState(freshId);
  const [businessKey, setBusinessKey] = useState("");
  const [variables, setVariables] = useState([EMPTY_ROW]);

  const [origin, setOrigin] = useState({ at: "", since: "" });

  async function start() {
    const body = { id, businessKey: businessKey.trim() || undefined, variables: variablesOf(variables) };
    await api.post("/flows/{key}/instances", { path: { key }, body: { ...body, ...originFields(origin) } });
    await navigate(links.instance(id));
  }

  return (
    <ActionDialog title="New instance" action="Start it" run={start} onClose={onClose}>
      <label className="field">
        <span className="label">Business key</span>
        <input value={businessKey} onChange={({ target }) => setBusinessKey(target.value)} />
        <span className="hint">Optional. Events find the instance by it, and so can you.</span>
      </label>
      <VariableRows label="Variables" rows={variables} onChange={setVariables} />
      <StartAt flowKey={key} value={origin} onChange={setOrigin} />
    </ActionDialog>
  );
}
