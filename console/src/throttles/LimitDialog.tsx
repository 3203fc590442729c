import { useState } from "react";
import { api } from "../api/client";
import type { Throttle } from "../api/types";
import { ActionDialog } from "../ui/Dialog";
import { count } from "../ui/format";

interface Props {
  /** Absent for a new one. */
  throttle?: Throttle;
  /** The names that a new one cannot have. */
  taken?: string[];
  onClose: () => void;
}

export function LimitDialog({ throttle, taken = [], onClose }: Props) {
  const [name, setName] = useState(throttle?.name ?? "");
  const [rate, setRate] = useState(throttle?.rate ?? "");
  const [concurrent, setConcurrent] = useState(throttle?.concurrent?.toString() ?? "");

  async function set() {
    if (!/^[\p{L}\p{M}\p{Nd}_-]+$/u.test(name.trim())) throw new Error("A name has only letters, digits, - and _.");
    if (taken.includes(name.trim())) throw new Error("There is already a throttle of that name.");
    if (rate.trim() === "" && concurrent === "") throw new Error("Give a rate, a number at once, or both.");
    await api.put("/throttles/{name}", {
      path: { name: name.trim() },
      body: { rate: rate.trim() || undefined, concurrent: concurrent === "" ? undefined : Number(concurrent) },
    });
  }

  return (
    <ActionDialog
      title={throttle ? `Limit ${throttle.name}` : "New throttle"}
      action="Set it"
      run={set}
      onClose={onClose}
    >
      {!throttle && (
        <label className="field">
          <span className="label">Name</span>
          <input required value={name} onChange={({ target }) => setName(target.value)} />
        </label>
      )}
      <label className="field">
        <span className="label">Rate, such as 10/s or 600/min</span>
        <input value={rate} onChange={({ target }) => setRate(target.value)} />
      </label>
      <label className="field">
        <span className="label">At once</span>
        <input type="number" min={0} value={concurrent} onChange={({ target }) => setConcurrent(target.value)} />
      </label>
      <p className="hint">
        One that you leave empty does not limit, and 0 at once lets nothing begin. The change holds on every node at
        once.
      </p>
    </ActionDialog>
  );
}

export function LiftDialog({ throttle: { name, waiting }, onClose }: Props & { throttle: Throttle }) {
  return (
    <ActionDialog
      danger
      title={`Lift ${name}`}
      action="Lift it"
      run={() => api.delete("/throttles/{name}", { path: { name } })}
      onClose={onClose}
    >
      <p>
        The steps that name it will run as fast as they can
        {waiting > 0 && `, beginning with ${count(waiting, "waiting task")}`}.
      </p>
    </ActionDialog>
  );
}
