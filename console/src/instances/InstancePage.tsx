import { useMutation, useQuery } from "@tanstack/react-query";
import { Ban, Pause, Play, Send } from "lucide-react";
import { useMemo } from "react";
import { Link } from "react-router";
import { api } from "../api/client";
import { LARGEST_PAGE, REFRESH, versionQuery } from "../api/queries";
import type { Instance } from "../api/types";
import { Diagram } from "../diagram/Diagram";
import type { FlowJson } from "../model/flow";
import { useMay } from "../shell/session";
import { StateBadge } from "../ui/Badge";
import { ActionDialog } from "../ui/Dialog";
import { DialogButton } from "../ui/DialogButton";
import { links } from "../ui/links";
import { Panel } from "../ui/Page";
import { Loaded } from "../ui/States";
import { Time } from "../ui/Time";
import { useFilters } from "../ui/useFilters";
import { pathMarkings } from "./path";
import { SendEventDialog } from "./SendEventDialog";
import { Timeline } from "./Timeline";
import { useHistory } from "./useHistory";
import { Variables } from "./Variables";
import { Waits } from "./Waits";

export function InstancePage() {
  const id = useFilters().get("id") ?? "-";
  const instance = useQuery({
    queryKey: ["instance", id],
    queryFn: () => api.get("/instances/{id}", { path: { id } }),
    refetchInterval: ({ state }) => !state.data?.endedAt && REFRESH.cheap,
  });
  return <Loaded query={instance}>{(found) => <InstanceView key={id} instance={found} />}</Loaded>;
}

function InstanceView({ instance }: { instance: Instance }) {
  const { id, flow, version, businessKey, state, waits, endedAt } = instance;
  const isLive = endedAt === null;
  const mayOperate = useMay("operator");
  const definition = useQuery(versionQuery(flow, version));
  const history = useHistory(id, isLive);
  const incidents = useQuery({
    queryKey: ["incidents", id, isLive],
    queryFn: () => api.get("/incidents", { query: { instance: id, state: "open", limit: LARGEST_PAGE } }),
    refetchInterval: isLive && REFRESH.cheap,
  }).data?.items;
  const content = definition.data?.flow as FlowJson | undefined;
  const lastOf = (type: string) => history.events?.findLast((event) => event.type === type)?.time ?? "";
  const isRetimed = lastOf("timer.retimed") > lastOf("instance.migrated");
  const markings = useMemo(
    () => pathMarkings(content ?? {}, history.events ?? [], waits, incidents?.map(({ step }) => step) ?? []),
    [content, history.events, waits, incidents],
  );
  return (
    <div className="flow-frame">
      <title>{`${businessKey ?? id} · Sluice`}</title>
      <div className="flow-head">
        <h1 className="clip">{businessKey ?? id}</h1>
        <StateBadge state={state} />
        <span className="muted spacer">
          <Link to={links.flow(flow)}>{flow}</Link>, version {version}
        </span>
        {isLive && mayOperate && <Controls instance={instance} />}
      </div>
      <div className="split three">
        <aside aria-label="State">
          {isLive && <Waits instance={instance} incidents={incidents ?? []} />}
          <Variables instance={instance} />
          <Facts instance={instance} />
        </aside>
        <div className="canvas">
          <Loaded query={definition}>
            {(found) => (
              <Diagram key={version} flow={found.flow as FlowJson} markings={markings} focus={waits[0]?.step} />
            )}
          </Loaded>
          {isRetimed && (
            <p className="legend">
              The diagram has the times of version {version}. A later publish has changed them for this instance.
            </p>
          )}
        </div>
        <aside aria-label="History" tabIndex={0}>
          <Timeline history={history} />
        </aside>
      </div>
    </div>
  );
}

function Controls({ instance }: { instance: Instance }) {
  const path = { id: instance.id };
  const isPaused = instance.state === "paused";
  const pausing = useMutation({
    mutationFn: () => api.post(isPaused ? "/instances/{id}/resume" : "/instances/{id}/pause", { path }),
  });
  return (
    <div className="actions">
      <DialogButton dialog={(close) => <SendEventDialog instance={instance} onClose={close} />}>
        <Send /> Send an event
      </DialogButton>
      <button disabled={pausing.isPending} onClick={() => pausing.mutate()}>
        {isPaused ? <Play /> : <Pause />} {isPaused ? "Resume" : "Pause"}
      </button>
      <DialogButton
        className="danger"
        dialog={(close) => (
          <ActionDialog
            title="Cancel this instance?"
            action="Cancel the instance"
            danger
            run={() => api.post("/instances/{id}/cancel", { path })}
            onClose={close}
          >
            <p>It ends now, and so do the instances that it has called. Its history stays. This cannot be undone.</p>
          </ActionDialog>
        )}
      >
        <Ban /> Cancel
      </DialogButton>
    </div>
  );
}

function Facts({ instance: { id, startedAt, endedAt, parentId, error } }: { instance: Instance }) {
  const facts = {
    Id: <code>{id}</code>,
    Started: <Time value={startedAt} exact />,
    Ended: endedAt && <Time value={endedAt} exact />,
    Error: error && <code>{error}</code>,
    "Called by": parentId && <Link to={links.instance(parentId)}>{parentId}</Link>,
  };
  return (
    <Panel title="Details">
      <dl className="facts">
        {Object.entries(facts).map(
          ([name, value]) =>
            value && (
              <div key={name}>
                <dt>{name}</dt>
                <dd>{value}</dd>
              </div>
            ),
        )}
      </dl>
    </Panel>
  );
}
