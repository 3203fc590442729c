import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ListChecks, SearchX } from "lucide-react";
import { Link } from "react-router";
import { api } from "../api/client";
import { hasCode } from "../api/errors";
import { REFRESH } from "../api/queries";
import type { Instance, InstanceSearch } from "../api/types";
import { BatchDialog } from "../repair/BatchDialog";
import { DialogButton } from "../ui/DialogButton";
import { links } from "../ui/links";
import { Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Paged } from "../ui/Paged";
import { Empty, Loaded } from "../ui/States";
import { Table } from "../ui/Table";
import { Time } from "../ui/Time";
import { useFilters } from "../ui/useFilters";
import { filtersOf, problemOf, searchOf } from "./search";
import { SearchForm } from "./SearchForm";
import { placesOf, Standing } from "./Standing";

export function InstancesPage() {
  const filters = filtersOf(useFilters().get);
  const problem = problemOf(filters);
  return (
    <Page title="Instances" actions={<BatchActions search={problem === undefined ? searchOf(filters) : {}} />}>
      <SearchForm applied={filters} />
      {problem === undefined ? <Found search={searchOf(filters)} /> : <Notice tone="warn">{problem}</Notice>}
    </Page>
  );
}

function BatchActions({ search }: { search: InstanceSearch }) {
  const { flow } = search;
  return (
    <>
      <Link to={links.batches()}>Batches</Link>
      <DialogButton
        detached
        needs="operator"
        disabled={!flow}
        dialog={(close) => flow && <BatchDialog search={{ ...search, flow }} onClose={close} />}
      >
        <ListChecks /> {flow ? "Act on all that match…" : "Choose a flow to act on many"}
      </DialogButton>
    </>
  );
}

function Found({ search }: { search: InstanceSearch }) {
  const address = useFilters();
  const cursor = address.get("cursor");
  const refetchInterval =
    (search.variables ?? search.where ?? search.step ?? search.passed ?? search.held) ? REFRESH.costly : REFRESH.lists;
  const found = useQuery({
    queryKey: ["instances", search, cursor],
    queryFn: async ({ signal }) => {
      const page = await api.post("/search/instances", { body: { ...search, cursor }, signal });
      const id = page.items.length === 0 && cursor === undefined && search.businessKey;
      const byId = id ? await withId(String(id)) : [];
      const isOnlyFilter = Object.values<unknown>(search).filter((value) => value !== undefined).length === 1;
      return isOnlyFilter
        ? { ...page, items: [...page.items, ...byId], unfiltered: undefined }
        : { ...page, unfiltered: byId[0] };
    },
    placeholderData: keepPreviousData,
    refetchInterval,
  });
  const total = useQuery({
    queryKey: ["instance count", search],
    queryFn: ({ signal }) => api.post("/search/instances/count", { body: search, signal }),
    refetchInterval,
  }).data?.count;
  const empty = (unfiltered: Instance | undefined) => (
    <Empty icon={SearchX} title={address.isEmpty ? "No instances yet" : "No instance matches"}>
      {unfiltered && (
        <p>
          No business key matches with these filters. Without them, there is{" "}
          <Link to={links.instance(unfiltered.id)}>an instance with that id</Link>.
        </p>
      )}
      {address.isEmpty ? <p>Open a flow to start one.</p> : <button onClick={address.clear}>Clear the filters</button>}
    </Empty>
  );
  return (
    <div className="panel" aria-busy={found.isPlaceholderData}>
      {found.data?.scanned && (
        <p className="hint">
          This search reads the instances one by one. To spare that, choose a flow, and name the variable in its{" "}
          <code>index</code>.
        </p>
      )}
      <Loaded query={found}>
        {(page) => (
          <Paged
            page={page}
            isOld={found.isPlaceholderData}
            total={total}
            noun="instance"
            empty={empty(page.unfiltered)}
          >
            {(items) => <InstanceTable instances={items} />}
          </Paged>
        )}
      </Loaded>
    </div>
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
        { title: "State", cell: (instance) => <Standing instance={instance} /> },
        {
          title: "Waiting at",
          cell: (instance) => instance.endedAt === null && <span className="clip">{placesOf(instance)}</span>,
        },
        { title: "Started", cell: ({ startedAt }) => <Time value={startedAt} /> },
        { title: "Ended", cell: ({ endedAt }) => endedAt && <Time value={endedAt} /> },
      ]}
    />
  );
}

async function withId(id: string): Promise<Instance[]> {
  try {
    return [await api.get("/instances/{id}", { path: { id } })];
  } catch (error) {
    if (hasCode(error, "not-found")) return [];
    throw error;
  }
}
