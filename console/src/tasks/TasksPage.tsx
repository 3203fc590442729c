import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Inbox } from "lucide-react";
import { Link } from "react-router";
import { api } from "../api/client";
import { ifGone } from "../api/errors";
import { REFRESH } from "../api/queries";
import type { ExternalTask } from "../api/types";
import { FlowSelect } from "../flows/FlowSelect";
import { fieldsOf, isObject, show } from "../model/json";
import { useName } from "../shell/session";
import { ActionButton } from "../ui/ActionButton";
import { links } from "../ui/links";
import { Page } from "../ui/Page";
import { Paged } from "../ui/Paged";
import { Segments } from "../ui/Segments";
import { Empty, Loaded } from "../ui/States";
import { Table } from "../ui/Table";
import { Time } from "../ui/Time";
import { useFilters } from "../ui/useFilters";
import { Complete, TASK_IS_GONE, useStepText } from "./CompleteDialog";

const VIEWS = [
  ["", "Everyone's"],
  ["mine", "Mine"],
] as const;

export function TasksPage() {
  const filters = useFilters();
  const me = useName();

  const view = filters.get("view") === "mine" ? "mine" : "";
  const search = { forPeople: true, flow: filters.get("flow"), assignee: view ? me : undefined };
  const cursor = filters.get("cursor");
  const tasks = useQuery({
    queryKey: ["tasks", search, cursor],
    queryFn: async ({ signal }) => ({
      ...(await api.post("/search/tasks", { body: { ...search, cursor }, signal })),
      ...(await api.post("/search/tasks/count", { body: search, signal })),
    }),
    placeholderData: keepPreviousData,
    refetchInterval: REFRESH.lists,
  });
  return (
    <Page
      title="Tasks"
      actions={
        <>
          <Segments label="Whose" options={VIEWS} value={view} onChange={(chosen) => filters.set({ view: chosen })} />
          <FlowSelect value={search.flow} onChange={(flow) => filters.set({ flow })} />
        </>
      }
    >
      <div className="panel" aria-busy={tasks.isPlaceholderData}>
        <Loaded query={tasks}>
          {(page) => (
            <Paged
              page={page}
              isOld={tasks.isPlaceholderData}
              total={page.count}
              noun="task"
              empty={
                <Empty icon={Inbox} title={view ? "You have claimed no tasks" : "No task is waiting"}>
                  <p>A step that waits for a person puts a task here.</p>
                </Empty>
              }
            >
              {(items) => (
                <Table
                  rows={items}
                  keyOf={({ id }) => id}
                  columns={[
                    { title: "Task", kind: "main", cell: (task) => <Summary task={task} /> },
                    { title: "Flow", cell: ({ flow }) => <Link to={links.flow(flow)}>{flow}</Link> },
                    { title: "Created", cell: ({ createdAt }) => <Time value={createdAt} /> },
                    { title: "Claimed by", cell: ({ assignee }) => assignee ?? <span className="muted">Nobody</span> },
                    { title: "Actions", kind: "actions", cell: (task) => <Actions task={task} me={me} /> },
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

function Summary({ task }: { task: ExternalTask }) {
  const { input } = task;
  const about = isObject(input)
    ? fieldsOf(input)
        .map(([name, value]) => `${name}: ${show(value)}`)
        .join(", ")
    : show(input ?? undefined);
  return (
    <>
      <Link to={links.instance(task.instanceId)}>{useStepText(task).title}</Link>
      <div className="muted clip">{about.slice(0, 200) || task.instanceId}</div>
    </>
  );
}

function Actions({ task, me }: { task: ExternalTask; me: string }) {
  const path = { id: task.id };
  const { assignee } = task;
  const toggle = () =>
    assignee === null
      ? api.post("/tasks/{id}/claim", { path, body: { assignee: me } })
      : api.post("/tasks/{id}/unclaim", { path, query: { assignee } });
  return (
    <span className="actions">
      <ActionButton needs="worker" run={() => toggle().catch(ifGone(TASK_IS_GONE))}>
        {assignee === null ? "Claim" : "Unclaim"}
      </ActionButton>
      <Complete task={task} className={assignee === me ? "primary" : undefined} />
    </span>
  );
}
