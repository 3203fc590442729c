import { useMutation, useQuery } from "@tanstack/react-query";
import { Clock, RotateCw, Zap } from "lucide-react";
import { useState } from "react";
import { api } from "../api/client";
import type { Incident, Instance, Wait } from "../api/types";
import { useMay } from "../shell/session";
import { CompleteDialog } from "../tasks/CompleteDialog";
import { ActionDialog } from "../ui/Dialog";
import { DialogButton } from "../ui/DialogButton";
import { moment, number } from "../ui/format";
import { Panel } from "../ui/Page";
import { Time } from "../ui/Time";

const MOST_SHOWN = 20;
const ISO_TIME = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z/g;

export function Waits({ instance: { id, waits }, incidents }: { instance: Instance; incidents: Incident[] }) {
  const mayOperate = useMay("operator");
  const retrying = useMutation({
    mutationFn: (incident: string) => api.post("/incidents/{id}/retry", { path: { id: incident } }),
  });
  return (
    <Panel title="Waiting">
      {waits.length === 0 && (
        <p className="muted">It is between steps. If it stays so, it is paused or its flow is stopped.</p>
      )}
      {waits.slice(0, MOST_SHOWN).map((wait, i) => {
        const incident = incidents.find(({ step }) => step === wait.step);
        return (
          <div key={i} className="waiting">
            <div className="row">
              <strong>{wait.step}</strong>
              <span className="muted">
                <Time value={wait.since} />
              </span>
            </div>
            <p className={incident && "problem"}>{wait.reason.replace(ISO_TIME, (time) => moment(time))}</p>
            {wait.events.slice(0, MOST_SHOWN).map(({ type, key }, j) => (
              <div key={j} className="awaited">
                <Zap />
                <span>
                  {type} {key !== null && <span className="muted">for {key}</span>}
                </span>
              </div>
            ))}
            {wait.timers.map((timer) => (
              <div key={timer.id} className="awaited" role="group" aria-label={`Timer ${timer.catch ?? wait.step}`}>
                <Clock />
                <span>
                  {timer.catch ?? "Due"}
                  <br />
                  <span className="muted">
                    <Time value={timer.dueAt} exact />
                  </span>
                </span>
                <DialogButton
                  needs="operator"
                  className="small"
                  dialog={(close) => <MoveTimerDialog instanceId={id} timer={timer} onClose={close} />}
                >
                  Move
                </DialogButton>
              </div>
            ))}
            {incident && mayOperate && (
              <button className="small" disabled={retrying.isPending} onClick={() => retrying.mutate(incident.id)}>
                <RotateCw /> Retry
              </button>
            )}
            {wait.taskId !== null && <PersonsTask id={wait.taskId} />}
          </div>
        );
      })}
      {waits.length > MOST_SHOWN && <p className="muted">And {number(waits.length - MOST_SHOWN)} more.</p>}
    </Panel>
  );
}

/** Nothing, if the task is a worker's. */
function PersonsTask({ id }: { id: string }) {
  const task = useQuery({
    queryKey: ["task", id],
    queryFn: () => api.get("/tasks/{id}", { path: { id } }),
    staleTime: "static",
  }).data;
  return (
    task?.topic === null && (
      <DialogButton
        needs="operator"
        className="small"
        dialog={(close) => <CompleteDialog task={task} onClose={close} />}
      >
        Complete…
      </DialogButton>
    )
  );
}

function MoveTimerDialog({
  instanceId: id,
  timer,
  onClose,
}: {
  instanceId: string;
  timer: Wait["timers"][number];
  onClose: () => void;
}) {
  const [local, setLocal] = useState(localTime(new Date(timer.dueAt)));
  const move = () =>
    api.patch("/instances/{id}/timers/{timerId}", {
      path: { id, timerId: timer.id },
      body: { dueAt: new Date(local).toJSON() },
    });
  return (
    <ActionDialog title="Move the timer" action="Move it" run={move} onClose={onClose}>
      <label className="field">
        <span className="label">Due, in your time zone</span>
        <input
          type="datetime-local"
          required
          step={1}
          value={local}
          onChange={({ target }) => setLocal(target.value)}
        />
      </label>
      <p className="hint">
        A time that has passed fires it at once. A later publish leaves it where you put it.{" "}
        <button type="button" className="link" onClick={() => setLocal(localTime(new Date()))}>
          Set it to now
        </button>
      </p>
    </ActionDialog>
  );
}

function localTime(time: Date): string {
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toJSON().slice(0, 19);
}
