import { useQuery } from "@tanstack/react-query";
import { ListChecks } from "lucide-react";
import { Link } from "react-router";
import { api } from "../api/client";
import { REFRESH } from "../api/queries";
import { links } from "../ui/links";
import { Page } from "../ui/Page";
import { Paged } from "../ui/Paged";
import { Empty, Loaded } from "../ui/States";
import { Table } from "../ui/Table";
import { Time } from "../ui/Time";
import { useFilters } from "../ui/useFilters";
import { BatchProgress } from "./BatchProgress";

export function BatchesPage() {
  const cursor = useFilters().get("cursor");
  const batches = useQuery({
    queryKey: ["batches", cursor],
    queryFn: ({ signal }) => api.get("/batches", { query: { cursor }, signal }),
    refetchInterval: REFRESH.cheap,
  });
  const empty = (
    <Empty icon={ListChecks} title="No batch has run in the last 30 days">
      <p>
        <Link to={links.instances({})}>Search the instances</Link> of a flow, and act on all that match.
      </p>
    </Empty>
  );
  return (
    <Page title="Batches">
      <div className="panel">
        <Loaded query={batches}>
          {(page) => (
            <Paged page={page} noun="recent run" empty={empty}>
              {(items) => (
                <Table
                  rows={items}
                  keyOf={({ id }) => id ?? ""}
                  columns={[
                    { title: "Batch", kind: "main", cell: (batch) => <BatchProgress batch={batch} /> },
                    { title: "Flow", cell: ({ flow }) => <Link to={links.flow(flow)}>{flow}</Link> },
                    { title: "By", cell: ({ startedBy }) => startedBy },
                    { title: "Started", cell: ({ startedAt }) => <Time value={startedAt} /> },
                  ]}
                />
              )}
            </Paged>
          )}
        </Loaded>
      </div>
    </Page>
  );
}
