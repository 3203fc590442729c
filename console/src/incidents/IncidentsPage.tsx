import { useQuery } from "@tanstack/react-query";
import { CircleCheck, RotateCw } from "lucide-react";
import { Link } from "react-router";
import { api } from "../api/client";
import { REFRESH } from "../api/queries";
import type { IncidentCause } from "../api/types";
import { FlowSelect } from "../flows/FlowSelect";
import { ActionDialog } from "../ui/Dialog";
import { DialogButton } from "../ui/DialogButton";
import { count, number } from "../ui/format";
import { links } from "../ui/links";
import { Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Empty, Loaded } from "../ui/States";
import { Table } from "../ui/Table";
import { Time } from "../ui/Time";
import { toast } from "../ui/Toasts";
import { useFilters } from "../ui/useFilters";

export function IncidentsPage() {
  const filters = useFilters();
  const flow = filters.get("flow");
  const causes = useQuery({
    queryKey: ["causes", flow],
    queryFn: ({ signal }) => api.get("/incident-causes", { query: { flow }, signal }),
    refetchInterval: REFRESH.costly,
  });
  const total = causes.data?.openIncidents ?? 0;
  return (
    <Page
      title="Incidents"
      actions={
        <>
          <FlowSelect value={flow} onChange={(key) => filters.set({ flow: key })} />
          {total > 0 && (
            <Retry label="Retry all" incidents={total} run={() => api.post("/incidents/retry", { body: { flow } })} />
          )}
        </>
      }
    >
      <Loaded query={causes}>
        {({ causes: items }) => {
          const grouped = items.reduce((sum, { incidents }) => sum + incidents, 0);
          return (
            <>
              {grouped < total && (
                <Notice tone="info">
                  These causes cover {number(grouped)} of {count(total, "open incident")}. The others show once these
                  are resolved.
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
          );
        }}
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
          cell: ({ message, instanceIds, incidents }) => (
            <>
              <p>{message}</p>
              <div className="samples">
                {instanceIds.map((id) => (
                  <Link key={id} to={links.instance(id)}>
                    {id}
                  </Link>
                ))}
                {incidents > instanceIds.length && <span className="muted">and more</span>}
              </div>
            </>
          ),
        },
        {
          title: "Where",
          cell: ({ flow, step }) => (
            <>
              <Link to={links.flow(flow)}>{flow}</Link>
              <div>
                <Link className="muted" to={links.instances({ flow, step })}>
                  at {step}
                </Link>
              </div>
            </>
          ),
        },
        {
          title: "Open",
          kind: "number",
          cell: ({ incidents }) => <strong className="problem">{number(incidents)}</strong>,
        },
        { title: "First", cell: ({ firstOpenedAt }) => <Time value={firstOpenedAt} /> },
        { title: "Latest", cell: ({ lastOpenedAt }) => <Time value={lastOpenedAt} /> },
        {
          title: "Retry",
          kind: "actions",
          cell: ({ id, flow, incidents }) => (
            <Retry
              label="Retry"
              incidents={incidents}
              run={() => api.post("/incident-causes/{id}/retry", { path: { id }, query: { flow } })}
            />
          ),
        },
      ]}
    />
  );
}

function Retry({
  label,
  incidents,
  run,
}: {
  label: string;
  incidents: number;
  run: () => Promise<{ retried: number }>;
}) {
  const retry = async () => toast(`${count((await run()).retried, "incident")} retried.`);
  return (
    <DialogButton
      needs="operator"
      dialog={(close) => (
        <ActionDialog title={`Retry ${count(incidents, "incident")}?`} action="Retry" run={retry} onClose={close}>
          <p>Each step is tried again, with fresh attempts. Where the cause is still there, a new incident opens.</p>
        </ActionDialog>
      )}
    >
      <RotateCw /> {label}
    </DialogButton>
  );
}
