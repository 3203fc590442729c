import { useQuery } from "@tanstack/react-query";
import { Clock, Zap } from "lucide-react";
import { Link } from "react-router";
import type { Instance, Wait } from "../api/types";
import { RetryOne } from "../incidents/Retry";
import { Complete, taskQuery } from "../tasks/CompleteDialog";
import { DialogButton } from "../ui/DialogButton";
import { FirstFew } from "../ui/FirstFew";
import { plainly, steps } from "../ui/format";
import { links } from "../ui/links";
import { Panel } from "../ui/Page";
import { Time } from "../ui/Time";
import { MoveTimerDialog } from "./MoveTimerDialog";

export function Waits({ instance: { id, flow, state, waits, heldAt } }: { instance: Instance }) {
  const notEntered = heldAt.filter((step) => !waits.some((wait) => wait.step === step));
  return (
    <Panel title="Waiting">
      {notEntered.length > 0 && (
        <p>
          It is held before {steps(notEntered)}, since{" "}
          {state === "paused" ? "it is paused" : <Link to={links.flow(flow)}>its flow is stopped</Link>}.
        </p>
      )}
      {waits.length === 0 && notEntered.length === 0 && <p className="muted">It is between steps.</p>}
      <FirstFew items={waits} noun="step">
        {(wait) => <Waiting key={wait.id} instanceId={id} wait={wait} />}
      </FirstFew>
    </Panel>
  );
}

function Waiting({ instanceId, wait }: { instanceId: string; wait: Wait }) {
  const isTroubled = wait.incidentId !== null || Boolean(wait.children?.withIncident);
  return (
    <div className="waiting" role="group" aria-label={`At ${wait.step}`}>
      <div className="row">
        <strong>{wait.step}</strong>
        <span className="muted">
          <Time value={wait.since} />
        </span>
      </div>
      <p className={isTroubled ? "problem" : undefined} title={wait.reason}>
        {plainly(wait.reason)}
      </p>
      <FirstFew items={wait.events} noun="awaited event">
        {({ type, key }, i) => (
          <div key={i} className="awaited">
            <Zap />
            <span>
              {type} {key !== null && <span className="muted">for {key}</span>}
            </span>
          </div>
        )}
      </FirstFew>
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
            detached
            needs="operator"
            className="small"
            dialog={(close) => <MoveTimerDialog instanceId={instanceId} timer={timer} onClose={close} />}
          >
            Move
          </DialogButton>
        </div>
      ))}
      {wait.incidentId !== null && <RetryOne id={wait.incidentId} />}
      {wait.taskId !== null && <PersonsTask id={wait.taskId} />}
    </div>
  );
}

/** Nothing, if the task is a worker's. */
function PersonsTask({ id }: { id: string }) {
  const task = useQuery(taskQuery(id)).data;
  return task?.topic === null && <Complete task={task} className="small" />;
}
