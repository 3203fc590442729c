import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { Link, useNavigate } from "react-router";
import { heldQuery, metricsQuery, versionQuery } from "../api/queries";
import type { Flow, FlowMetrics, HeldWork } from "../api/types";
import { Diagram } from "../diagram/Diagram";
import type { Markings, Tag } from "../diagram/graph";
import { isOfFlow, START, type FlowJson } from "../model/flow";
import { stepOf } from "../model/nesting";
import { RolloutProgress } from "../publish/RolloutProgress";
import { compact, count, number } from "../ui/format";
import { links } from "../ui/links";
import { Notice } from "../ui/Notice";
import { Panel } from "../ui/Page";
import { Loaded } from "../ui/States";
import { Time } from "../ui/Time";
import { ActivityChart } from "./ActivityChart";
import { Unpublished, useFlowPage } from "./FlowFrame";
import { overdueTimers } from "./StopStart";

export function OverviewPage() {
  const { key, flow } = useFlowPage();
  return flow ? <Overview flow={flow} /> : <Unpublished flowKey={key} />;
}

function Overview({ flow: { key, version, stoppedAt, stoppedBy, rollout } }: { flow: Flow }) {
  const navigate = useNavigate();
  const current = useQuery(versionQuery(key, version));
  const metrics = useQuery(metricsQuery(key));
  const isStopped = stoppedAt !== null;
  const lastHeld = useQuery({ ...heldQuery(key), enabled: isStopped }).data;
  const held = isStopped ? lastHeld : undefined;
  const markings = useMemo(() => countMarkings(metrics.data, held), [metrics.data, held]);
  function listOf(step: string): Record<string, string> {
    if (step === START) return { flow: key };
    const areAllOutside = heldAt(held, step) > 0 && !metrics.data?.steps[step]?.active;
    return areAllOutside ? { flow: key, step, held: "true" } : { flow: key, step };
  }
  const content = current.data?.flow as FlowJson | undefined;
  const elsewhere = Object.entries(metrics.data?.steps ?? {}).filter(
    ([id, { active }]) => active > 0 && !isOfFlow(id) && content && stepOf(content, id) === undefined,
  );
  return (
    <div className="split">
      <div className="canvas">
        {stoppedAt !== null && (
          <Notice tone="bad">
            This flow is stopped. Its work and timers have been held since <Time value={stoppedAt} exact />
            {stoppedBy !== null && `, by ${stoppedBy}`}.
          </Notice>
        )}
        <Loaded query={current}>
          {({ flow }) => (
            <Diagram
              key={version}
              flow={flow as FlowJson}
              markings={markings}
              onOpen={(step) => void navigate(links.instances(listOf(step)))}
            />
          )}
        </Loaded>
        <div className="legend">
          <span className="tag info">n</span> here now <span className="tag neutral">n</span> passed{" "}
          {isStopped && (
            <>
              <span className="tag warn">n</span> held{" "}
            </>
          )}
          <span className="tag bad">n</span> incidents <span className="spacer" /> Click a step to list the instances
          that are there, or that ended there.
        </div>
      </div>
      <aside aria-label="Figures">
        <Loaded query={metrics}>{(counts) => <Totals flowKey={key} counts={counts} />}</Loaded>
        {held && <Held flowKey={key} held={held} />}
        <ActivityChart flowKey={key} />
        {rollout && (
          <Panel title="Latest rollout">
            <RolloutProgress flowKey={key} rollout={rollout} />
          </Panel>
        )}
        {elsewhere.length > 0 && (
          <Panel title="At steps of earlier versions">
            {elsewhere.map(([step, { active }]) => (
              <div key={step} className="row">
                <Link to={links.instances({ flow: key, step })}>{step}</Link> {number(active)}
              </div>
            ))}
          </Panel>
        )}
      </aside>
    </div>
  );
}

function Totals({ flowKey: flow, counts }: { flowKey: string; counts: FlowMetrics }) {
  const states = {
    active: "Active or paused",
    completed: "Completed",
    cancelled: "Cancelled",
    failed: "Failed",
  } as const;
  return (
    <div className="totals">
      {Object.entries(states).map(([state, label]) => (
        <Link key={state} to={links.instances({ flow, state: state === "active" ? "live" : state })}>
          <strong>{compact(counts[state as keyof typeof states])}</strong> {label}
        </Link>
      ))}
      <Link to={links.incidents({ flow })} className={counts.openIncidents > 0 ? "problem" : undefined}>
        <strong>{compact(counts.openIncidents)}</strong> Incidents
      </Link>
      <span>
        <strong>{compact(counts.droppedEvents)}</strong> Dropped events
      </span>
    </div>
  );
}

function Held({ flowKey: flow, held }: { flowKey: string; held: HeldWork }) {
  return (
    <Panel
      title="Held"
      actions={<Link to={links.instances({ flow, held: "true" })}>{count(held.instances, "instance")}</Link>}
    >
      {Object.entries(held.steps).map(([step, instances]) => (
        <Link key={step} className="row" to={links.instances({ flow, step, held: "true" })}>
          <span>at {step}</span> {number(instances)}
        </Link>
      ))}
      <p className="muted">
        {overdueTimers(held)}
        {held.examined < held.instances && ` The steps are those of the newest ${number(held.examined)}.`}
      </p>
    </Panel>
  );
}

function heldAt(held: HeldWork | undefined, step: string): number {
  return held && Object.hasOwn(held.steps, step) ? (held.steps[step] ?? 0) : 0;
}

function countMarkings(metrics: FlowMetrics | undefined, held: HeldWork | undefined): Markings {
  const steps = new Map(Object.entries(metrics?.steps ?? {}));
  return {
    step(id) {
      const { active = 0, finished = 0, openIncidents = 0 } = steps.get(id) ?? {};
      const tag = (value: number, tone: Tag["tone"], meaning: string) =>
        value > 0 ? [{ tone, text: compact(value), meaning }] : [];
      return {
        look: openIncidents > 0 ? "faulty" : active > 0 ? "current" : undefined,
        tags: [
          ...tag(finished, "neutral", `${number(finished)} passed`),
          ...tag(active, "info", `${number(active)} here now`),
          ...tag(heldAt(held, id), "warn", `${number(heldAt(held, id))} held`),
          ...tag(openIncidents, "bad", count(openIncidents, "incident")),
        ],
      };
    },
  };
}
