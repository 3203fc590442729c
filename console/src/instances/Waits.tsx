import { useQuery } from "@tanstack/react-query";
import { Clock, Zap } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Instance, Wait } from "../api/types";
import { RetryOne } from "../incidents/Retry";
import { Complete, taskQuery } from "../tasks/CompleteDialog";
import { DialogButton } from "../ui/DialogButton";
import { FirstFew } from "../ui/FirstFew";
import { plainly, steps } from "../ui/format";
import { links } from "../ui/links";
import { Panel } from "../ui/Page";
import { ShownValue } from "../ui/ShownValue";
import { Time } from "../ui/Time";
import { MoveTimerDialog } from "./MoveTimerDialog";
import { titleOf } from "./Standing";

export function Waits({ instance: { id, flow, state, waits, heldAt } }: { instance: Instance }) {
  const byScope = grouped(waits);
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
      <Level instanceId={id} waits={byScope.get(null) ?? []} byScope={byScope} />
    </Panel>
  );
}

type ByScope = Map<string | null, Wait[]>;

/** What has an incident comes first, so that it is not among those that are left out. */
function grouped(waits: Wait[]): ByScope {
  const byId = new Map(waits.map((wait) => [wait.id, wait]));
  const outerOf = (wait: Wait) => byId.get(wait.scopeId ?? "");
  const troubled = new Set<Wait>();
  for (const wait of waits.filter(({ incidentId }) => incidentId !== null))
    for (let each: Wait | undefined = wait; each; each = outerOf(each)) troubled.add(each);
  const byScope: ByScope = new Map();
  for (const wait of new Set([...troubled, ...waits])) {
    const scope = outerOf(wait)?.id ?? null;
    if (!byScope.get(scope)?.push(wait)) byScope.set(scope, [wait]);
  }
  return byScope;
}

function Level({ instanceId, waits, byScope }: { instanceId: string; waits: Wait[]; byScope: ByScope }) {
  return (
    <FirstFew items={waits} noun={typeof waits[0]?.item === "number" ? "item" : "step"}>
      {(wait) => (
        <Waiting key={wait.id} instanceId={instanceId} wait={wait}>
          {byScope.has(wait.id) && (
            <div className="inner-waits">
              <Level instanceId={instanceId} waits={byScope.get(wait.id) ?? []} byScope={byScope} />
            </div>
          )}
        </Waiting>
      )}
    </FirstFew>
  );
}

function Waiting({ instanceId, wait, children }: { instanceId: string; wait: Wait; children: ReactNode }) {
  const isTroubled = wait.incidentId !== null || Boolean(wait.children?.withIncident);
  return (
    <div className="waiting" role="group" aria-label={`At ${wait.step}`}>
      <div className="row">
        <strong>{titleOf(wait)}</strong>
        <span className="muted">
          <Time value={wait.since} />
        </span>
      </div>
      <p className={isTroubled ? "problem" : undefined} title={wait.reason}>
        {plainly(wait.reason)}
      </p>
      {typeof wait.progress?.total === "number" && (
        <progress aria-label={`Items of ${wait.step}`} max={wait.progress.total} value={wait.progress.done} />
      )}
      {Object.keys(wait.variables ?? {}).length > 0 && (
        <ul className="variables own" aria-label={`Variables of ${titleOf(wait)}`}>
          {Object.entries(wait.variables ?? {}).map(([name, value]) => (
            <li key={name}>
              <span className="muted">{name}</span>
              <ShownValue value={value} />
            </li>
          ))}
        </ul>
      )}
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
      {children}
    </div>
  );
}

/** Nothing, if the task is a worker's. */
function PersonsTask({ id }: { id: string }) {
  const task = useQuery(taskQuery(id)).data;
  return task?.topic === null && <Complete task={task} className="small" />;
}
