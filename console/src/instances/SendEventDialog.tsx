import { useId, useState } from "react";
import { api } from "../api/client";
import { ifGone } from "../api/errors";
import type { Instance } from "../api/types";
import { ActionDialog } from "../ui/Dialog";
import { number } from "../ui/format";
import { freshId } from "../ui/freshId";
import { JsonField, readJson } from "../ui/JsonField";
import { toast } from "../ui/Toasts";

const MOST_SUGGESTED = 200;

export function SendEventDialog({ instance, onClose }: { instance: Instance; onClose: () => void }) {
  const awaited = instance.waits.flatMap(({ events }) => events);
  const suggestions = useId();
  const [id] = useState(freshId);
  const [type, setType] = useState(awaited[0]?.type ?? "");
  const [key, setKey] = useState("");
  const [data, setData] = useState("");

  const keys = [...new Set(awaited.filter((event) => event.type === type.trim()).map((event) => event.key))];
  const isAwaited = key.trim() === "" ? keys.length > 0 : keys.includes(key.trim()) || keys.includes(null);
  async function send() {
    if (keys.length > 1 && key.trim() === "")
      throw new Error(`It waits for ${number(keys.length)} keys. Say which this event is for.`);
    const body = {
      id,
      type: type.trim(),
      key: key.trim() || undefined,
      data: data.trim() === "" ? undefined : readJson("The data", data),
    };
    const { outcome } = await api
      .post("/instances/{id}/events", { path: { id: instance.id }, body })
      .catch(ifGone("This instance has ended, so it takes no more events."));
    if (outcome === "kept") toast(`No step waits for this ${body.type}, so it is kept until one does.`, "warn");
    else toast(`The event ${body.type} was accepted.`);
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
        <input list={`${suggestions}-keys`} value={key} onChange={({ target }) => setKey(target.value)} />
        <span className="hint">
          {!isAwaited
            ? "No step waits for this event now. It would be kept until one does."
            : keys.length > 1
              ? `It waits for ${number(keys.length)} keys, so choose one.`
              : "Needed only where a step waits for several keys."}
        </span>
      </label>
      <datalist id={`${suggestions}-keys`}>
        {keys
          .filter((option) => option?.includes(key.trim()))
          .slice(0, MOST_SUGGESTED)
          .map((option) => (
            <option key={option} value={option ?? ""} />
          ))}
      </datalist>
      <JsonField label="Data" text={data} onChange={setData} />
    </ActionDialog>
  );
}
