import { useQuery } from "@tanstack/react-query";
import { Ban, Pause, Play, RotateCcw, Route, Send, SkipForward } from "lucide-react";
import { useMemo } from "react";
import { Link } from "react-router";
import { api } from "../api/client";
import { instanceQuery, REFRESH, versionQuery } from "../api/queries";
import type { HistoryEvent, Instance } from "../api/types";
import { Diagram } from "../diagram/Diagram";
import { SendEventDialog } from "../events/SendEventDialog";
import type { FlowJson } from "../model/flow";
import { MoveDialog, SkipDialog } from "../repair/MoveDialog";
import { RestartDialog } from "../repair/RestartDialog";
import { useMay } from "../shell/session";
import { ActionButton } from "../ui/ActionButton";
import { DialogButton } from "../ui/DialogButton";
import { links } from "../ui/links";
import { Panel } from "../ui/Page";
import { Loaded } from "../ui/States";
import { Time } from "../ui/Time";
import { useFilters } from "../ui/useFilters";
import { CancelDialog } from "./CancelDialog";
import { Children } from "./Children";
import { KeptEvents } from "./KeptEvents";
import { pathMarkings } from "./path";
import { Standing, stepsAt } from "./Standing";
import { Timeline } from "./Timeline";
import { undoingsOf } from "./undoings";
import { UndoPanel } from "./UndoPanel";
import { useHistory } from "./useHistory";
import { Variables } from "./Variables";
import { Waits } from "./Waits";

export function InstancePage() {
  const id = useFilters().get("id") ?? "-";
  const instance = useQuery({
    ...instanceQuery(id),
    refetchInterval: ({ state }) => !state.data?.endedAt && REFRESH.cheap,
  });
  return <Loaded query={instance}>{(found) => <InstanceView key={id} instance={found} />}</Loaded>;
}

function InstanceView({ instance }: { instance: Instance }) {
  const { id, flow, version, businessKey, waits, endedAt } = instance;
  const isLive = endedAt === null;
  const mayOperate = useMay("operator");
  const definition = useQuery(versionQuery(flow, version));
  const history = useHistory(id, isLive);
  const content = definition.data?.flow as FlowJson | undefined;
  const lastOf = (type: string) => history.data?.events.findLast((event) => event.type === type)?.time ?? "";
  const isRetimed = lastOf("timer.retimed") > lastOf("instance.migrated");
  const events = history.data?.events;
  const undoings = useMemo(() => undoingsOf(content ?? {}, events ?? [], waits), [content, events, waits]);
  const markings = useMemo(
    () => pathMarkings(content ?? {}, events ?? [], instance, undoings),
    [content, events, instance, undoings],
  );
  // What a completed instance could have undone is of no interest.
  const shownUndoings = undoings.filter(({ state }) => instance.state !== "completed" || state === "undone");
  return (
    <div className="flow-frame">
      <title>{`${businessKey ?? id} · Sluice`}</title>
      <div className="flow-head">
        <h1 className="clip">{businessKey ?? id}</h1>
        <Standing instance={instance} />
        <span className="muted spacer">
          <Link to={links.flow(flow)}>{flow}</Link>, version {version}
        </span>
        {isLive && mayOperate && <Controls instance={instance} flow={content} />}
        {!isLive && (
          <DialogButton
            detached
            needs="operator"
            dialog={(close) => <RestartDialog instance={instance} onClose={close} />}
          >
            <RotateCcw /> Restart…
          </DialogButton>
        )}
      </div>
      <div className="split three">
        <aside aria-label="State">
          {isLive ? <Waits instance={instance} /> : <Ending instance={instance} history={events ?? []} />}
          {shownUndoings.length > 0 && <UndoPanel undoings={shownUndoings} isLive={isLive} />}
          <Children parent={instance} />
          {isLive && <KeptEvents instanceId={id} />}
          <Variables instance={instance} />
          <Facts instance={instance} />
        </aside>
        <div className="canvas">
          <Loaded query={definition}>
            {(found) => (
              <Diagram key={version} flow={found.flow as FlowJson} markings={markings} focus={stepsAt(instance)[0]} />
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

function Controls({ instance, flow }: { instance: Instance; flow: FlowJson | undefined }) {
  const path = { id: instance.id };
  const isPaused = instance.state === "paused";
  const toggle = () => api.post(isPaused ? "/instances/{id}/resume" : "/instances/{id}/pause", { path });
  return (
    <div className="actions">
      <DialogButton detached dialog={(close) => <SendEventDialog instance={instance} onClose={close} />}>
        <Send /> Send an event
      </DialogButton>
      <DialogButton
        detached
        disabled={!flow}
        dialog={(close) => flow && <MoveDialog instance={instance} flow={flow} onClose={close} />}
      >
        <Route /> Move to…
      </DialogButton>
      <DialogButton detached dialog={(close) => <SkipDialog instance={instance} onClose={close} />}>
        <SkipForward /> Skip…
      </DialogButton>
      <ActionButton needs="operator" run={toggle}>
        {isPaused ? <Play /> : <Pause />} {isPaused ? "Resume" : "Pause"}
      </ActionButton>
      <DialogButton
        detached
        className="danger"
        dialog={(close) => <CancelDialog instance={instance} flow={flow} onClose={close} />}
      >
        <Ban /> Cancel
      </DialogButton>
    </div>
  );
}

/** Why it did not complete. */
function Ending({ instance: { state, error, parentId }, history }: { instance: Instance; history: HistoryEvent[] }) {
  const { by, reason, undo } = history.findLast(({ type }) => type === "instance.cancelled")?.data ?? {};
  const why = typeof reason === "string" ? `${reason}.` : typeof by === "string" ? `${by} cancelled it.` : undefined;
  return (
    state !== "completed" && (
      <Panel title={state === "failed" ? "Failed" : "Cancelled"}>
        {state === "failed" ? (
          <p className="problem">
            It ended with the error <code>{error}</code>.
          </p>
        ) : (
          <p>
            {why ?? "Its history does not say by whom."} {undo === true && "What it had done was undone first."}{" "}
            {parentId !== null && <Link to={links.instance(parentId)}>Open the parent</Link>}
          </p>
        )}
      </Panel>
    )
  );
}

function Facts({ instance: { id, startedAt, endedAt, parentId, restartOf, restartedAs } }: { instance: Instance }) {
  const facts = {
    Id: <code>{id}</code>,
    Started: <Time value={startedAt} exact />,
    Ended: endedAt && <Time value={endedAt} exact />,

    "Called by": parentId && <Link to={links.instance(parentId)}>{parentId}</Link>,
    "Restart of": restartOf && <Link to={links.instance(restartOf)}>{restartOf}</Link>,
    "Restarted as": restartedAs && <Link to={links.instance(restartedAs)}>{restartedAs}</Link>,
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
