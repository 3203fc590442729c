import { useQuery } from "@tanstack/react-query";
import { Plus, Rocket } from "lucide-react";
import { Link, NavLink, Outlet, useOutletContext, useParams } from "react-router";
import { flowQuery } from "../api/queries";
import type { Flow } from "../api/types";
import { useFlowStream, type Live } from "../api/useFlowStream";
import { StateBadge } from "../ui/Badge";
import { DialogButton } from "../ui/DialogButton";
import { links } from "../ui/links";
import { Empty, Loaded } from "../ui/States";
import { StartInstanceDialog } from "./StartInstanceDialog";
import { StopStart } from "./StopStart";

interface FlowPage {
  key: string;
  /** Null until it has been published. */
  flow: Flow | null;
  live: Live;
}

export function useFlowPage(): FlowPage {
  return useOutletContext<FlowPage>();
}

/** What is around each of a flow's pages. */
export function FlowFrame() {
  const { key = "" } = useParams();
  const query = useQuery(flowQuery(key));
  // If a new flow is discarded, its builder has the last copy, and must stay.
  const error = query.data === null ? null : query.error;
  return <Loaded query={{ ...query, error }}>{(flow) => <Frame key={key} flowKey={key} flow={flow} />}</Loaded>;
}

function Frame({ flowKey: key, flow }: { flowKey: string; flow: Flow | null }) {
  const live = useFlowStream(key);
  const name = flow?.name ?? key;
  return (
    <div className="flow-frame">
      <title>{`${name} · Sluice`}</title>
      <div className="flow-head">
        <h1 className="clip">{name}</h1>
        <StateBadge state={flow?.state ?? "draft"} />
        {flow && <span className="muted">Version {flow.version}</span>}
        <nav aria-label="Flow" className="tabs">
          <NavLink to={links.flow(key)} end>
            Overview
          </NavLink>
          <NavLink to={links.builder(key)}>Builder</NavLink>
          <NavLink to={links.versions(key)}>Versions</NavLink>
          <NavLink to={links.events(key)}>Kept events</NavLink>
          <Link to={links.instances({ flow: key })}>Instances</Link>
        </nav>
        {flow && (
          <div className="actions">
            <DialogButton
              detached
              needs="worker"
              disabled={flow.state === "stopped"}
              dialog={(close) => <StartInstanceDialog flowKey={key} version={flow.version} onClose={close} />}
            >
              <Plus /> New instance
            </DialogButton>
            <StopStart flow={flow} />
          </div>
        )}
      </div>
      <Outlet context={{ key, flow, live } satisfies FlowPage} />
    </div>
  );
}

export function Unpublished({ flowKey }: { flowKey: string }) {
  return (
    <Empty icon={Rocket} title="This flow has not been published yet">
      <Link to={links.builder(flowKey)}>Open it in the builder</Link>
    </Empty>
  );
}
