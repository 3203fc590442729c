import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { Link, useNavigate } from "react-router";
import { metricsQuery, versionQuery } from "../api/queries";
import type { Flow, FlowMetrics } from "../api/types";
import { Diagram } from "../diagram/Diagram";
import type { Markings, Tag } from "../diagram/graph";
import { START, stepOf, type FlowJson } from "../model/flow";
import { RolloutProgress } from "../publish/RolloutProgress";
import { compact, count, number } from "../ui/format";
import { links } from "../ui/links";
import { Notice } from "../ui/Notice";
import { Panel } from "../ui/Page";
import { Loaded } from "../ui/States";
import { Time } from "../ui/Time";
import { ActivityChart } from "./ActivityChart";
import { Unpublished, useFlowPage } from "./FlowFrame";

export function OverviewPage() {
  const { key, flow } = useFlowPage();
  return flow ? <Overview flow={flow} /> : <Unpublished flowKey={key} />;
}

function Overview({ flow: { key, version, stoppedAt, stoppedBy, rollout } }: { flow: Flow }) {
  const navigate = useNavigate();
  const current = useQuery(versionQuery(key, version));
  const metrics = useQuery(metricsQuery(key));
  const markings = useMemo(() => countMarkings(metrics.data), [metrics.data]);
  const content = current.data?.flow as FlowJson | undefined;
  const elsewhere = Object.entries(metrics.data?.steps ?? {}).filter(
    ([id, { active }]) => active > 0 && content && stepOf(content, id) === undefined,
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
              onOpen={(step) => void navigate(links.instances(step === START ? { flow: key } : { flow: key, step }))}
            />
          )}
        </Loaded>
        <div className="legend">
          <span className="tag info">n</span> here now <span className="tag neutral">n</span> passed{" "}
          <span className="tag bad">n</span> incidents <span className="spacer" /> Click a step to list its instances.
        </div>
      </div>
      <aside aria-label="Figures">
        <Loaded query={metrics}>{(counts) => <Totals flowKey={key} counts={counts} />}</Loaded>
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
  const states = { active: "Active", completed: "Completed", cancelled: "Cancelled", failed: "Failed" } as const;
  return (
    <div className="totals">
      {Object.entries(states).map(([state, label]) => (
        <Link key={state} to={links.instances({ flow, state })}>
          <strong>{compact(counts[state as keyof typeof states])}</strong> {label}
        </Link>
      ))}
      <Link to={links.incidents(flow)} className={counts.openIncidents > 0 ? "problem" : undefined}>
        <strong>{compact(counts.openIncidents)}</strong> Incidents
      </Link>
      <span>
        <strong>{compact(counts.droppedEvents)}</strong> Dropped events
      </span>
    </div>
  );
}

function countMarkings(metrics: FlowMetrics | undefined): Markings {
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
          ...tag(openIncidents, "bad", count(openIncidents, "incident")),
        ],
      };
    },
  };
}
