import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate } from "react-router";
import { api } from "../api/client";
import { versionQuery } from "../api/queries";
import { at, type Json, type JsonObject } from "../model/json";
import { FormDialog } from "../questions/FormDialog";
import { originFields, StartAt } from "../repair/StartAt";
import { ActionDialog, Dialog } from "../ui/Dialog";
import { freshId } from "../ui/freshId";
import { links } from "../ui/links";
import { Loaded } from "../ui/States";
import { EMPTY_ROW, VariableRows, variablesOf } from "../ui/VariableRows";

interface Props {
  flowKey: string;
  version: number;
  onClose: () => void;
}

export function StartInstanceDialog({ flowKey: key, version, onClose }: Props) {
  const navigate = useNavigate();
  const published = useQuery(versionQuery(key, version));
  const [id] = useState(freshId);
  const [businessKey, setBusinessKey] = useState("");
  const [rows, setRows] = useState([EMPTY_ROW]);
  const [origin, setOrigin] = useState({ at: "", since: "" });

  async function start(variables: JsonObject) {
    const body = { id, businessKey: businessKey.trim() || undefined, variables, byHand: true };
    await api.post("/flows/{key}/instances", { path: { key }, body: { ...body, ...originFields(origin) } });
    await navigate(links.instance(id));
  }

  const dialog = { title: "New instance", action: "Start it", onClose };
  if (!published.data) {
    return (
      <Dialog {...dialog}>
        <Loaded query={published}>{() => null}</Loaded>
      </Dialog>
    );
  }
  const form = at(published.data.flow as Json, "form");
  const keyField = (
    <label className="field">
      <span className="label">Business key</span>
      <input value={businessKey} onChange={({ target }) => setBusinessKey(target.value)} />
      <span className="hint">Optional. Events find the instance by it, and so can you.</span>
    </label>
  );
  const startAt = <StartAt flowKey={key} value={origin} onChange={setOrigin} />;
  return form ? (
    <FormDialog {...dialog} form={form} send={start}>
      {keyField}
      {startAt}
    </FormDialog>
  ) : (
    <ActionDialog {...dialog} run={async () => start(variablesOf(rows))}>
      {keyField}
      <VariableRows label="Variables" rows={rows} onChange={setRows} />
      {startAt}
    </ActionDialog>
  );
}
