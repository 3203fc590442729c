import { useId, useState } from "react";
import { api } from "../api/client";
import type { Instance } from "../api/types";
import { ActionDialog } from "../ui/Dialog";
import { freshId } from "../ui/freshId";
import { JsonField, readJson } from "../ui/JsonField";
import { toast } from "../ui/Toasts";

export function SendEventDialog({ instance, onClose }: { instance: Instance; onClose: () => void }) {
  const awaited = instance.waits.flatMap(({ events }) => events);
  const suggestions = useId();
  const [id] = useState(freshId);
  const [type, setType] = useState(awaited[0]?.type ?? "");
  const [key, setKey] = useState("");
  const [data, setData] = useState("");

  async function send() {
    const body = {
      id,
      type: type.trim(),
      key: key.trim() || undefined,
      data: data.trim() === "" ? undefined : readJson("The data", data),
    };
    await api.post("/instances/{id}/events", { path: { id: instance.id }, body });
    toast(`The event ${body.type} was accepted.`);
  }

  return (
    <ActionDialog title="Send an event to this instance" action="Send" run={send} onClose={onClose}>
      <label className="field">
        <span className="label">Event type</span>
        <input required list={suggestions} value={type} onChange={({ target }) => setType(target.value)} />
      </label>
      <datalist id={suggestions}>
        {[...new Set(awaited.map((event) => event.type))].map((option) => (
          <option key={option} value={option} />
        ))}
      </datalist>
      <label className="field">
        <span className="label">Key</span>
        <input value={key} onChange={({ target }) => setKey(target.value)} />
        <span className="hint">Needed only where a step waits for several keys.</span>
      </label>
      <JsonField label="Data" text={data} onChange={setData} />
    </ActionDialog>
  );
}
