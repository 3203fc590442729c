import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Inbox } from "lucide-react";
import { Link } from "react-router";
import { api } from "../api/client";
import { REFRESH } from "../api/queries";
import type { ExternalTask } from "../api/types";
import { FlowSelect } from "../flows/FlowSelect";
import type { Json } from "../model/json";
import { useMay, useName } from "../shell/session";
import { links } from "../ui/links";
import { Page } from "../ui/Page";
import { Paged } from "../ui/Paged";
import { Segments } from "../ui/Segments";
import { Empty, Loaded } from "../ui/States";
import { Table } from "../ui/Table";
import { Time } from "../ui/Time";
import { useFilters, useTyped } from "../ui/useFilters";
import { Due } from "./Due";
import { summaryOf } from "./Facts";
import { TaskActions } from "./TaskActions";

const VIEWS = {
  todo: { title: "To do", empty: "No task is waiting for you" },
  mine: { title: "Mine", empty: "You have claimed no tasks" },
  unclaimed: { title: "Unclaimed", empty: "No task is waiting to be claimed" },
  all: { title: "Everyone's", empty: "No task is waiting" },
};

type View = keyof typeof VIEWS;

export function TasksPage() {
  const filters = useFilters();
  const me = useName();
  const [answers, readsFlows] = [useMay("assignee"), useMay("viewer")];
  const views = (Object.keys(VIEWS) as View[]).filter((each) => (each === "all" ? readsFlows : answers));
  const view = views.find((each) => each === filters.get("view")) ?? views[0] ?? "all";
  const query = {
    forPeople: true,
    flow: filters.get("flow"),
    search: filters.get("search"),
    assignee: view === "mine" ? me : undefined,
    answerable: view === "todo" || view === "unclaimed",
    unclaimed: view === "unclaimed",
    cursor: filters.get("cursor"),
  };
  const tasks = useQuery({
    queryKey: ["tasks", me, query],
    queryFn: async ({ signal }) => {
      const page = await api.get("/tasks", { query, signal });
      const body = { ...query, cursor: undefined };
      return { ...page, total: page.total ?? (await api.post("/search/tasks/count", { body, signal })).count };
    },
    placeholderData: keepPreviousData,
    refetchInterval: query.search === undefined ? REFRESH.lists : REFRESH.costly,
  });
  return (
    <Page
      title="Tasks"
      actions={
        <>
          {views.length > 1 && (
            <Segments
              label="Whose"
              options={views.map((each) => [each, VIEWS[each].title] as const)}
              value={view}
              onChange={(chosen) => filters.set({ view: chosen })}
            />
          )}
          <Search />
          {readsFlows && <FlowSelect value={query.flow} onChange={(flow) => filters.set({ flow })} />}
        </>
      }
    >
      <div className="panel" aria-busy={tasks.isPlaceholderData}>
        <Loaded query={tasks}>
          {(page) => (
            <Paged
              page={page}
              isOld={tasks.isPlaceholderData}
              total={page.total}
              noun="task"
              empty={<Empty icon={Inbox} title={query.search ? "No task has those words" : VIEWS[view].empty} />}
            >
              {(items) => (
                <Table
                  rows={items}
                  keyOf={({ id }) => id}
                  columns={[
                    { title: "Task", kind: "main", cell: (task) => <Summary task={task} isLinked={readsFlows} /> },
                    { title: "Due", cell: ({ dueAt }) => dueAt !== null && <Due at={dueAt} /> },
                    { title: "Created", cell: ({ createdAt }) => <Time value={createdAt} /> },
                    { title: "Claimed by", cell: ({ assignee }) => assignee ?? <span className="muted">Nobody</span> },
                    { title: "Actions", kind: "actions", cell: (task) => <TaskActions task={task} /> },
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

function Search() {
  const filters = useFilters();
  const [typed, setTyped] = useTyped(filters.get("search") ?? "");
  return (
    <form
      role="search"
      onSubmit={(event) => {
        event.preventDefault();
        filters.set({ search: typed.trim() });
      }}
    >
      <input
        type="search"
        aria-label="Search the tasks"
        placeholder="Search, then Enter"
        value={typed}
        onChange={({ target }) => {
          setTyped(target.value);
          if (target.value === "") filters.set({ search: "" }, { replace: true });
        }}
      />
    </form>
  );
}

function Summary({ task, isLinked }: { task: ExternalTask; isLinked: boolean }) {
  const title = task.name ?? task.step;
  return (
    <>
      {isLinked ? <Link to={links.instance(task.instanceId)}>{title}</Link> : <strong>{title}</strong>}{" "}
      <span className="muted">{task.businessKey}</span>
      {task.description !== null && <div className="clip">{task.description}</div>}
      <div className="muted clip">{summaryOf(task.input as Json) || (isLinked && task.flow)}</div>
    </>
  );
}
