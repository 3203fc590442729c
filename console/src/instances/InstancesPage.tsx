import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Search, SearchX } from "lucide-react";
import { Link, useLocation } from "react-router";
import { api } from "../api/client";
import { hasCode } from "../api/errors";
import { REFRESH } from "../api/queries";
import type { Instance, InstanceSearch } from "../api/types";
import { FlowSelect } from "../flows/FlowSelect";
import { parseJson, type Json } from "../model/json";
import { StateBadge } from "../ui/Badge";
import { count } from "../ui/format";
import { links } from "../ui/links";
import { Page } from "../ui/Page";
import { Pager } from "../ui/Pager";
import { Empty, Loaded } from "../ui/States";
import { Table } from "../ui/Table";
import { Time } from "../ui/Time";
import { useFilters } from "../ui/useFilters";

const STATES = { active: "Active", paused: "Paused", completed: "Completed", cancelled: "Cancelled", failed: "Failed" };
const TYPED_FILTERS = [
  ["key", "Business key or id", "text"],
  ["step", "At step", "text"],
  ["variable", "Variable", "text"],
  ["value", "Has the value", "text"],
  ["since", "Started on or after", "date"],
] as const;

export function InstancesPage() {
  const filters = useFilters();
  const { search: address } = useLocation();
  const [variable, since, cursor] = ["variable", "since", "cursor"].map(filters.get);
  const search: InstanceSearch = {
    flow: filters.get("flow"),
    state: filters.get("state") as Instance["state"] | undefined,
    businessKey: filters.get("key"),
    step: filters.get("step"),
    variables: variable === undefined ? undefined : { [variable]: typedValue(filters.get("value") ?? "") },
    startedFrom: since && new Date(`${since}T00:00`).toJSON(),
  };
  const page = useQuery({
    queryKey: ["instances", address],
    queryFn: async ({ signal }) => {
      const found = await api.post("/search/instances", { body: { ...search, cursor }, signal });
      const id = filters.get("key");
      return found.items.length === 0 && id !== undefined ? { items: await withId(id), next: null } : found;
    },
    placeholderData: keepPreviousData,
    refetchInterval: REFRESH.costly,
  });
  const total = useQuery({
    queryKey: ["instance count", search],
    queryFn: ({ signal }) => api.post("/search/instances/count", { body: search, signal }),
  }).data?.count;

  return (
    <Page title="Instances">
      <form
        key={TYPED_FILTERS.map(([name]) => filters.get(name)).join("\n")}
        className="filters"
        role="search"
        onSubmit={(event) => {
          event.preventDefault();
          const typed = new FormData(event.currentTarget);
          filters.set(Object.fromEntries(TYPED_FILTERS.map(([name]) => [name, (typed.get(name) as string).trim()])));
        }}
      >
        <label>
          Flow
          <FlowSelect value={search.flow ?? ""} onChange={(flow) => filters.set({ flow })} />
        </label>
        <label>
          State
          <select value={search.state ?? ""} onChange={({ target }) => filters.set({ state: target.value })}>
            {Object.entries({ "": "Any", ...STATES }).map(([state, label]) => (
              <option key={state} value={state}>
                {label}
              </option>
            ))}
          </select>
        </label>
        {TYPED_FILTERS.map(([name, label, type]) => (
          <label key={name}>
            {label}
            <input name={name} type={type} defaultValue={filters.get(name)} />
          </label>
        ))}
        <button>
          <Search /> Search
        </button>
      </form>
      <div className="panel" aria-busy={page.isPlaceholderData}>
        <Loaded query={page}>
          {({ items, next }) =>
            items.length === 0 ? (
              <Empty icon={SearchX} title={filters.isEmpty ? "No instances yet" : "No instance matches"}>
                {filters.isEmpty ? (
                  <p>Open a flow to start one.</p>
                ) : (
                  <button onClick={filters.clear}>Clear the filters</button>
                )}
              </Empty>
            ) : (
              <>
                <InstanceTable instances={items} />
                <Pager next={next}>{total !== undefined && count(Math.max(total, items.length), "instance")}</Pager>
              </>
            )
          }
        </Loaded>
      </div>
    </Page>
  );
}

function InstanceTable({ instances }: { instances: Instance[] }) {
  return (
    <Table
      rows={instances}
      keyOf={({ id }) => id}
      columns={[
        {
          title: "Instance",
          kind: "main",
          cell: ({ id, businessKey }) => <Link to={links.instance(id)}>{businessKey ?? id}</Link>,
        },
        { title: "Flow", cell: ({ flow }) => <Link to={links.flow(flow)}>{flow}</Link> },
        { title: "Version", kind: "number", cell: ({ version }) => version },
        { title: "State", cell: ({ state }) => <StateBadge state={state} /> },
        {
          title: "Waiting at",
          cell: ({ waits }) => <span className="clip">{[...new Set(waits.map(({ step }) => step))].join(", ")}</span>,
        },
        { title: "Started", cell: ({ startedAt }) => <Time value={startedAt} /> },
        { title: "Ended", cell: ({ endedAt }) => endedAt && <Time value={endedAt} /> },
      ]}
    />
  );
}

/** 42 and true are a number and a boolean; "42" and all that is not JSON are text. */
function typedValue(text: string): Json {
  try {
    return parseJson(text);
  } catch {
    return text;
  }
}

async function withId(id: string): Promise<Instance[]> {
  try {
    return [await api.get("/instances/{id}", { path: { id } })];
  } catch (error) {
    if (hasCode(error, "not-found")) return [];
    throw error;
  }
}
