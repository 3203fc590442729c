import { useState } from "react";
import { api } from "../api/client";
import { ifGone } from "../api/errors";
import type { Wait } from "../api/types";
import { ActionDialog } from "../ui/Dialog";
import { moment } from "../ui/format";
import { instantsOf, localTime } from "../ui/localTime";

interface Props {
  instanceId: string;
  timer: Wait["timers"][number];
  onClose: () => void;
}

const ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

export function MoveTimerDialog({ instanceId: id, timer, onClose }: Props) {
  // The field cannot hold milliseconds, nor say which of two equal times it means, so the instant is kept beside it.
  const [{ local, instant }, setDue] = useState<{ local: string; instant?: number }>(dueAt(Date.parse(timer.dueAt)));
  const instants = instantsOf(local);

  async function move() {
    if (instant === undefined) throw new Error(problemOf(local, instants));
    await api
      .patch("/instances/{id}/timers/{timerId}", {
        path: { id, timerId: timer.id },
        body: { from: timer.dueAt, dueAt: new Date(instant).toJSON() },
      })
      .catch(ifGone("This timer is no longer waiting. It has fired, or its step has ended."));
  }
  function change(text: string) {
    const [first, second] = instantsOf(text);
    setDue({ local: text, instant: second === undefined ? first : undefined });
  }

  return (
    <ActionDialog
      title={timer.catch === null ? "Move the timer" : `Move the timer ${timer.catch}`}
      action="Move it"
      run={move}
      onClose={onClose}
    >
      <label className="field">
        <span className="label">Due, in your time zone ({ZONE})</span>
        <input type="datetime-local" required step={1} value={local} onChange={({ target }) => change(target.value)} />
      </label>
      {instants.length > 1 && (
        <fieldset>
          <legend className="label">The clocks go back, so that time comes twice</legend>
          {instants.map((option) => (
            <label key={option} className="check">
              <input
                type="radio"
                name="instant"
                checked={instant !== undefined && Math.abs(instant - option) < 1_000}
                onChange={() => setDue(dueAt(option))}
              />
              {moment(option)}
            </label>
          ))}
        </fieldset>
      )}
      <p className="hint">
        A time that has passed fires it at once. A later publish leaves it where you put it.{" "}
        <button type="button" className="link" onClick={() => setDue(dueAt(Date.now()))}>
          Set it to now
        </button>
      </p>
    </ActionDialog>
  );
}

function dueAt(instant: number) {
  return { local: localTime(instant), instant };
}

function problemOf(local: string, instants: number[]): string {
  if (instants.length > 1) return "Choose which of the two times you mean.";
  return /^\d{4}-/.test(local) ? "The clocks go forward, and skip that time." : "The year must have four digits.";
}
