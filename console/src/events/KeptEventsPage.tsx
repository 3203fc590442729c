import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Search, Zap } from "lucide-react";
import { api } from "../api/client";
import { REFRESH, refreshViews } from "../api/queries";
import type { KeptEvent } from "../api/types";
import { useFlowPage } from "../flows/FlowFrame";
import { show } from "../model/json";
import { Paged } from "../ui/Paged";
import { Empty, Loaded } from "../ui/States";
import { Table } from "../ui/Table";
import { Time } from "../ui/Time";
import { AS_TYPED, useFilters, useTyped } from "../ui/useFilters";
import { Withdraw } from "./Withdraw";

const LONGEST_DATA = 200;

export function KeptEventsPage() {
  const filters = useFilters();
  const [type, key] = ["type", "key"].map(filters.get);
  const [typed, setTyped] = useTyped({ type: type ?? "", key: key ?? "" });
  const query = { flow: useFlowPage().key, type, key, cursor: filters.get("cursor") };
  const events = useQuery({
    queryKey: ["kept events", query],
    queryFn: ({ signal }) => api.get("/kept-events", { query, signal }),
    placeholderData: keepPreviousData,
    refetchInterval: REFRESH.costly,
  });
  return (
    <div className="page">
      <p className="muted">
        These came before any instance waited for them. The first wait for the same type and key takes one. Events that
        were sent to one instance are on its page.
      </p>
      <form
        className="filters"
        role="search"
        onSubmit={(event) => {
          event.preventDefault();
          filters.set({ type: typed.type.trim(), key: typed.key.trim() }, AS_TYPED);
          refreshViews();
        }}
      >
        <label>
          Type <input value={typed.type} onChange={({ target }) => setTyped({ ...typed, type: target.value })} />
        </label>
        <label>
          Key <input value={typed.key} onChange={({ target }) => setTyped({ ...typed, key: target.value })} />
        </label>
        <button>
          <Search /> Search
        </button>
      </form>
      <div className="panel" aria-busy={events.isPlaceholderData}>
        <Loaded query={events}>
          {(page) => (
            <Paged
              page={page}
              isOld={events.isPlaceholderData}
              noun="event"
              empty={<Empty icon={Zap} title={filters.isEmpty ? "No event is kept" : "No kept event matches"} />}
            >
              {(items) => <EventTable events={items} />}
            </Paged>
          )}
        </Loaded>
      </div>
    </div>
  );
}

function EventTable({ events }: { events: KeptEvent[] }) {
  return (
    <Table
      rows={events}
      keyOf={({ id }) => id}
      columns={[
        {
          title: "Event",
          kind: "main",
          cell: ({ type, data }) => (
            <>
              <strong>{type}</strong>
              <div className="muted clip">{show(data ?? undefined).slice(0, LONGEST_DATA)}</div>
            </>
          ),
        },
        { title: "Key", cell: ({ key }) => <span className="clip">{key}</span> },
        { title: "Came", cell: ({ acceptedAt }) => <Time value={acceptedAt} /> },
        {
          title: "Expires",
          cell: ({ expiresAt }) => (expiresAt === null ? "Not while the flow is stopped" : <Time value={expiresAt} />),
        },
        { title: "Withdraw", kind: "actions", cell: (event) => <Withdraw event={event} /> },
      ]}
    />
  );
}
