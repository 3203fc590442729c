import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";
import { Link } from "react-router";
import { api } from "../api/client";
import { REFRESH } from "../api/queries";
import { plainly } from "../ui/format";
import { links } from "../ui/links";
import { Page } from "../ui/Page";
import { Paged } from "../ui/Paged";
import { Empty, Loaded } from "../ui/States";
import { Table } from "../ui/Table";
import { Time } from "../ui/Time";
import { useFilters } from "../ui/useFilters";
import { RetryOne } from "./Retry";

/** The open incidents of one cause, each with its own message. */
export function CausePage({ cause }: { cause: string }) {
  const filters = useFilters();
  const [flow, step, cursor] = ["flow", "step", "cursor"].map(filters.get);
  const search = { flow, step, cause, state: "open" } as const;
  const incidents = useQuery({
    queryKey: ["incidents", search, cursor],
    queryFn: async ({ signal }) => ({
      ...(await api.post("/search/incidents", { body: { ...search, cursor }, signal })),
      ...(await api.post("/search/incidents/count", { body: search, signal })),
    }),
    placeholderData: keepPreviousData,
    refetchInterval: REFRESH.costly,
  });
  return (
    <Page
      title={"Incidents of one cause"}
      actions={<Link to={links.incidents(flow === undefined ? {} : { flow })}>All causes</Link>}
    >
      <div className="panel" aria-busy={incidents.isPlaceholderData}>
        <Loaded query={incidents}>
          {(page) => (
            <Paged
              page={page}
              isOld={incidents.isPlaceholderData}
              total={page.count}
              noun="open incident"
              empty={<Empty icon={CircleCheck} title="No incident of this cause is open" />}
            >
              {(items) => (
                <Table
                  rows={items}
                  keyOf={({ id }) => id}
                  columns={[
                    {
                      title: "Message",
                      kind: "main",
                      cell: ({ message }) => <p title={message}>{plainly(message)}</p>,
                    },
                    {
                      title: "Instance",
                      cell: ({ instanceId }) => (
                        <Link className="clip" to={links.instance(instanceId)}>
                          {instanceId}
                        </Link>
                      ),
                    },
                    { title: "Step", cell: (incident) => incident.step },
                    { title: "Opened", cell: ({ openedAt }) => <Time value={openedAt} /> },
                    { title: "Retry", kind: "actions", cell: ({ id }) => <RetryOne id={id} /> },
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
