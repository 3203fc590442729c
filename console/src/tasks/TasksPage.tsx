import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { Inbox } from "lucide-react";
import { Link } from "react-router";
import { api } from "../api/client";
import { REFRESH } from "../api/queries";
import type { ExternalTask } from "../api/types";
import { FlowSelect } from "../flows/FlowSelect";
import { fieldsOf, isObject, show } from "../model/json";
import { DialogButton } from "../ui/DialogButton";
import { links } from "../ui/links";
import { Page } from "../ui/Page";
import { Pager } from "../ui/Pager";

import { Segments } from "../ui/Segments";
import { Empty, Loaded } from "../ui/States";
import { useMay, useName } from "../shell/session";
import { Table } from "../ui/Table";
import { Time } from "../ui/Time";
import { useFilters } from "../ui/useFilters";
import { CompleteDialog, useStepText } from "./CompleteDialog";

const VIEWS = [
  ["", "Everyone's"],
  ["mine", "Mine"],
] as const;

export function TasksPage() {
  const filters = useFilters();
  const me = useName();
  const mayWork = useMay("worker");
  const view = filters.get("view") === "mine" ? "mine" : "";
  const query = {
    forPeople: true,
    flow: filters.get("flow"),
    assignee: view ? me : undefined,
    cursor: filters.get("cursor"),
  };
  const tasks = useQuery({
    queryKey: ["tasks", query],
    queryFn: ({ signal }) => api.get("/tasks", { query, signal }),
    placeholderData: keepPreviousData,
    refetchInterval: REFRESH.costly,
  });
  return (
    <Page
      title="Tasks"
      actions={
        <>
          <Segments label="Whose" options={VIEWS} value={view} onChange={(chosen) => filters.set({ view: chosen })} />
          <FlowSelect value={query.flow} onChange={(flow) => filters.set({ flow })} />
        </>
      }
    >
      <div className="panel" aria-busy={tasks.isPlaceholderData}>
        <Loaded query={tasks}>
          {({ items, next }) =>
            items.length === 0 ? (
              <Empty icon={Inbox} title={view ? "You have claimed no tasks" : "No task is waiting"}>
                <p>A step that waits for a person puts a task here.</p>
              </Empty>
            ) : (
              <>
                <Table
                  rows={items}
                  keyOf={({ id }) => id}
                  columns={[
                    { title: "Task", kind: "main", cell: (task) => <Summary task={task} /> },
                    { title: "Flow", cell: ({ flow }) => <Link to={links.flow(flow)}>{flow}</Link> },
                    { title: "Created", cell: ({ createdAt }) => <Time value={createdAt} /> },
                    { title: "Claimed by", cell: ({ assignee }) => assignee ?? <span className="muted">Nobody</span> },
                    { title: "Actions", kind: "actions", cell: (task) => mayWork && <Actions task={task} me={me} /> },
                  ]}
                />
                {(next !== null || query.cursor !== undefined) && <Pager next={next} />}
              </>
            )
          }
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
      <div className="muted clip">{about.slice(0, 200)}</div>
    </>
  );
}

function Actions({ task, me }: { task: ExternalTask; me: string }) {
  const path = { id: task.id };
  const isFree = task.assignee === null;
  const claiming = useMutation({
    mutationFn: () =>
      isFree
        ? api.post("/tasks/{id}/claim", { path, body: { assignee: me } })
        : api.post("/tasks/{id}/unclaim", { path }),
  });
  return (
    <span className="actions">
      <button disabled={claiming.isPending} onClick={() => claiming.mutate()}>
        {isFree ? "Claim" : "Unclaim"}
      </button>
      <DialogButton
        className={task.assignee === me ? "primary" : undefined}
        dialog={(close) => <CompleteDialog task={task} onClose={close} />}
      >
        Complete…
      </DialogButton>
    </span>
  );
}
