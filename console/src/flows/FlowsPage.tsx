import { useQuery } from "@tanstack/react-query";
import { Plus, Workflow } from "lucide-react";
import { Link } from "react-router";
import { allPages, api } from "../api/client";
import { flowsQuery, LARGEST_PAGE, metricsQuery, REFRESH } from "../api/queries";
import type { Flow, FlowMetrics } from "../api/types";
import { show } from "../model/json";
import { Badge, StateBadge } from "../ui/Badge";
import { DialogButton } from "../ui/DialogButton";
import { number } from "../ui/format";
import { links } from "../ui/links";
import { Page } from "../ui/Page";
import { Paged } from "../ui/Paged";
import { Empty, Loaded } from "../ui/States";
import { Table } from "../ui/Table";
import { useFilters, useTyped } from "../ui/useFilters";
import { NewFlowDialog } from "./NewFlowDialog";
import { SamplesOffer } from "./Samples";
import { StopStart } from "./StopStart";

/** Each row asks for its own counts. */
const PAGE_SIZE = 25;

interface Row {
  key: string;
  name: string;
  flow: Flow | undefined;
  hasEdits: boolean;
}

export function FlowsPage() {
  const filters = useFilters();
  const flows = useQuery({ ...flowsQuery, refetchInterval: REFRESH.cheap });
  const drafts = useQuery({
    queryKey: ["drafts"],
    queryFn: () => allPages((cursor) => api.get("/drafts", { query: { cursor, limit: LARGEST_PAGE } })),
    refetchInterval: REFRESH.costly,
  });
  const [search, setSearch] = useTyped(filters.get("search") ?? "");

  function rowsOf(published: Flow[]): Row[] {
    const rows = new Map<string, Row>();
    for (const { key, flow } of drafts.data ?? [])
      rows.set(key, { key, name: show(flow.name ?? key), flow: undefined, hasEdits: true });
    for (const flow of published)
      rows.set(flow.key, { key: flow.key, name: flow.name ?? flow.key, flow, hasEdits: rows.has(flow.key) });
    return [...rows.values()]
      .filter(({ key, name }) => `${key}\n${name}`.toLowerCase().includes(search.trim().toLowerCase()))
      .sort((a, b) => a.name.localeCompare(b.name));
  }

  return (
    <Page
      title="Flows"
      actions={
        <>
          <input
            type="search"
            aria-label="Find a flow"
            placeholder="Find a flow"
            value={search}
            onChange={({ target }) => {
              setSearch(target.value);
              filters.set({ search: target.value }, { replace: true });
            }}
          />
          <DialogButton needs="editor" className="primary" dialog={(close) => <NewFlowDialog onClose={close} />}>
            <Plus /> New flow
          </DialogButton>
        </>
      }
    >
      <Loaded query={flows}>
        {(published) => (
          <>
            <SamplesOffer flows={published} />
            <div className="panel">
              <FlowTable rows={rowsOf(published)} isFiltered={search !== ""} />
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function FlowTable({ rows, isFiltered }: { rows: Row[]; isFiltered: boolean }) {
  const first = Number(useFilters().get("cursor") ?? 0);
  const next = first + PAGE_SIZE;
  return (
    <Paged
      page={{ items: rows.slice(first, next), next: next < rows.length ? String(next) : null }}
      total={rows.length}
      noun="flow"
      empty={
        <Empty icon={Workflow} title={isFiltered ? "No flow has that name" : "No flows yet"}>
          {!isFiltered && <p>Choose New flow to build one, or to import a file.</p>}
        </Empty>
      }
    >
      {(items) => (
        <Table
          rows={items}
          keyOf={({ key }) => key}
          columns={[
            {
              title: "Flow",
              kind: "main",
              cell: ({ key, name, flow }) => (
                <>
                  <Link to={flow ? links.flow(key) : links.builder(key)}>{name}</Link>
                  {name !== key && <div className="muted">{key}</div>}
                </>
              ),
            },
            {
              title: "State",
              cell: ({ flow, hasEdits }) => (
                <span className="actions">
                  <StateBadge state={flow?.state ?? "draft"} />
                  {flow?.rollout?.state === "running" && <Badge tone="info">Rolling out</Badge>}
                  {flow && hasEdits && <Badge tone="neutral">Unpublished edits</Badge>}
                </span>
              ),
            },
            { title: "Version", kind: "number", cell: ({ flow }) => flow?.version },
            {
              title: "Active or paused",
              kind: "number",
              cell: ({ flow }) => flow && <Metric flow={flow} name="active" />,
            },
            { title: "Completed", kind: "number", cell: ({ flow }) => flow && <Metric flow={flow} name="completed" /> },
            { title: "Failed", kind: "number", cell: ({ flow }) => flow && <Metric flow={flow} name="failed" /> },
            {
              title: "Incidents",
              kind: "number",
              cell: ({ flow }) => flow && <Metric flow={flow} name="openIncidents" />,
            },
            { title: "Stop or start", kind: "actions", cell: ({ flow }) => flow && <StopStart flow={flow} /> },
          ]}
        />
      )}
    </Paged>
  );
}

function Metric({ flow: { key }, name }: { flow: Flow; name: Exclude<keyof FlowMetrics, "steps"> }) {
  // The cells of a row share one answer, which the first keeps fresh.
  const value = useQuery({ ...metricsQuery(key), refetchInterval: name === "active" && REFRESH.cheap }).data?.[name];
  if (value === undefined) return "…";
  if (value === 0) return <span className="muted">0</span>;
  return name === "openIncidents" ? (
    <Link className="problem" to={links.incidents({ flow: key })}>
      {number(value)}
    </Link>
  ) : (
    <Link to={links.instances({ flow: key, state: name === "active" ? "live" : name })}>{number(value)}</Link>
  );
}
