import { useState } from "react";
import { useNavigate } from "react-router";
import { api } from "../api/client";
import { hasCode } from "../api/errors";
import { FileField } from "../builder/FileField";
import { isValidId, type FlowJson } from "../model/flow";
import { textOf } from "../model/json";
import { ActionDialog } from "../ui/Dialog";
import { links } from "../ui/links";

export function NewFlowDialog({ onClose }: { onClose: () => void }) {
  const navigate = useNavigate();
  const [imported, setImported] = useState<FlowJson>();
  const [typedName, setName] = useState<string>();
  const [typedKey, setKey] = useState<string>();
  const name = typedName ?? textOf(imported?.name) ?? "";
  const key = typedKey ?? textOf(imported?.key) ?? (name.toLowerCase().match(/[\p{L}\p{M}\p{Nd}]+/gu) ?? []).join("-");

  async function create() {
    if (!isValidId(key)) throw new Error("A key has letters, digits, - and _.");
    if (await exists(key))
      throw new Error(`The key ${key} is in use. Choose another, or open that flow and import the file there.`);
    const flow = { ...imported, key, name: name.trim() || undefined };
    await api.patch("/flows/{key}/draft", { path: { key }, body: { baseRevision: 0, set: { "": flow } } });
    await navigate(links.builder(key));
  }

  return (
    <ActionDialog title="New flow" action="Create" run={create} onClose={onClose}>
      <label className="field">
        <span className="label">Name</span>
        <input value={name} onChange={({ target }) => setName(target.value)} />
      </label>
      <label className="field">
        <span className="label">Key</span>
        <input className="mono" required value={key} onChange={({ target }) => setKey(target.value.trim())} />
        <span className="hint">Programs know the flow by it, so it cannot be changed later.</span>
      </label>
      <FileField label="Begin with a file (optional)" onRead={setImported} />
    </ActionDialog>
  );
}

async function exists(key: string): Promise<boolean> {
  try {
    await api.get("/flows/{key}/draft", { path: { key } });
    return true;
  } catch (error) {
    if (hasCode(error, "not-found")) return false;
    throw error;
  }
}
