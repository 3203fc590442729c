import { useQuery } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";
import { Link } from "react-router";
import { api } from "../api/client";
import { LARGEST_PAGE, REFRESH } from "../api/queries";
import type { IncidentCause } from "../api/types";
import { FlowSelect } from "../flows/FlowSelect";
import { count, number, plainly } from "../ui/format";
import { links } from "../ui/links";
import { Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Empty, Loaded } from "../ui/States";
import { Table } from "../ui/Table";
import { Time } from "../ui/Time";
import { useFilters } from "../ui/useFilters";
import { CausePage } from "./CausePage";
import { RetryMany } from "./Retry";

export function IncidentsPage() {
  const cause = useFilters().get("cause");
  return cause === undefined ? <Causes /> : <CausePage cause={cause} />;
}

function Causes() {
  const filters = useFilters();
  const flow = filters.get("flow");
  const causes = useQuery({
    queryKey: ["causes", flow],
    queryFn: ({ signal }) => api.get("/incident-causes", { query: { flow }, signal }),
    refetchInterval: ({ state }) => ((state.data?.openIncidents ?? 0) > LARGEST_PAGE ? REFRESH.costly : REFRESH.lists),
  });
  const total = causes.data?.openIncidents ?? 0;
  const all = causes.data?.causes ?? [];
  const grouped = all.reduce((sum, { incidents }) => sum + incidents, 0);
  const latest =
    grouped < total
      ? undefined
      : all
          .map(({ lastOpenedAt }) => lastOpenedAt)
          .sort()
          .at(-1);
  return (
    <Page
      title="Incidents"
      actions={
        <>
          <FlowSelect value={flow} onChange={(key) => filters.set({ flow: key })} />
          {total > 0 && <RetryMany label="Retry all" incidents={total} filters={{ flow }} latest={latest} />}
        </>
      }
    >
      <Loaded query={causes}>
        {({ causes: items }) => (
          <>
            {grouped < total && (
              <Notice tone="info">
                These causes cover {number(grouped)} of {count(total, "open incident")}. The others show once these are
                resolved.
              </Notice>
            )}
            <div className="panel">
              {items.length > 0 ? (
                <CauseTable causes={items} />
              ) : (
                <Empty icon={CircleCheck} title="No open incidents">
                  <p>One opens when a step cannot go on by itself, such as when its attempts are spent.</p>
                </Empty>
              )}
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function CauseTable({ causes }: { causes: IncidentCause[] }) {
  return (
    <Table
      rows={causes}
      keyOf={({ id }) => id}
      columns={[
        {
          title: "Cause",
          kind: "main",
          cell: (cause) => (
            <>
              <Link to={listOf(cause)}>{capitalised(plainly(cause.failure))}</Link>
              {cause.failure !== cause.message && (
                <p className="muted" title={cause.message}>
                  {cause.incidents > 1 && "Latest: "}
                  {plainly(cause.message)}
                </p>
              )}
            </>
          ),
        },
        {
          title: "Where",
          cell: ({ flow, step }) => (
            <>
              <Link to={links.flow(flow)}>{flow}</Link>
              <div>
                <Link className="muted" to={links.instances({ flow, step, hasIncident: "true" })}>
                  at {step}
                </Link>
              </div>
            </>
          ),
        },
        {
          title: "Open",
          kind: "number",
          cell: (cause) => (
            <Link className="problem" to={listOf(cause)}>
              <strong>{number(cause.incidents)}</strong>
            </Link>
          ),
        },
        { title: "First", cell: ({ firstOpenedAt }) => <Time value={firstOpenedAt} /> },
        { title: "Latest", cell: ({ lastOpenedAt }) => <Time value={lastOpenedAt} /> },
        {
          title: "Retry",
          kind: "actions",
          cell: ({ id, flow, step, incidents, lastOpenedAt }) => (
            <RetryMany label="Retry" incidents={incidents} filters={{ flow, step, cause: id }} latest={lastOpenedAt} />
          ),
        },
      ]}
    />
  );
}

function listOf({ id, flow, step }: IncidentCause): string {
  return links.incidents({ flow, step, cause: id });
}

function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
