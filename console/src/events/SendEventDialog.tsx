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

const OUTCOMES = {
  taken: ["good", "was accepted"],
  broadcast: ["good", "is on its way to all that wait for it"],
  duplicate: ["good", "had been accepted already"],
  kept: ["warn", "is kept, as no step waits for it yet"],
  dropped: ["warn", "was dropped, as its flow is stopped"],
  unwanted: ["warn", "was dropped, as nothing wants it"],
} as const;

/** Without an instance, the event is offered to every flow. */
export function SendEventDialog({ instance, onClose }: { instance?: Instance; onClose: () => void }) {
  const awaited = instance?.waits.flatMap(({ events }) => events) ?? [];
  const suggestions = useId();
  const [id] = useState(freshId);
  const [type, setType] = useState(awaited[0]?.type ?? "");
  const [key, setKey] = useState("");
  const [data, setData] = useState("");
  const [broadcast, setBroadcast] = useState(false);
  const only = broadcast ? undefined : instance;

  const keys = [...new Set(awaited.filter((event) => event.type === type.trim()).map((event) => event.key))];
  const isAwaited = key.trim() === "" ? keys.length > 0 : keys.includes(key.trim()) || keys.includes(null);
  async function send() {
    if (only && keys.length > 1 && key.trim() === "")
      throw new Error(`It waits for ${number(keys.length)} keys. Say which this event is for.`);
    const body = {
      id,
      type: type.trim(),
      key: key.trim() || undefined,
      data: data.trim() === "" ? undefined : readJson("The data", data),
    };
    const { outcome } = await (only
      ? api
          .post("/instances/{id}/events", { path: { id: only.id }, body })
          .catch(ifGone("This instance has ended, so it takes no more events."))
      : api.post("/events", { body: { ...body, broadcast: broadcast || undefined } }));
    const [tone, fate] = OUTCOMES[outcome];
    toast(`The event ${body.type} ${fate}.`, tone);
  }
  return (
    <ActionDialog
      title={only ? "Send an event to this instance" : "Send an event to every flow"}
      action={broadcast ? "Broadcast" : "Send"}
      run={send}
      onClose={onClose}
    >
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
          {!only
            ? broadcast
              ? "A wait's key makes no difference to a broadcast."
              : "Usually the business key of the instance that it is for."
            : !isAwaited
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
      <div className="field">
        <label className="check">
          <input type="checkbox" checked={broadcast} onChange={({ target }) => setBroadcast(target.checked)} />
          Broadcast it
        </label>
        <p className="hint">
          It then reaches every instance of any flow that waits for this type now, and every trigger.
        </p>
      </div>
    </ActionDialog>
  );
}
