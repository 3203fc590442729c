import { useInfiniteQuery } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";
import { api } from "../api/client";
import { ifGone } from "../api/errors";
import { REFRESH } from "../api/queries";
import type { FailedRequest } from "../api/types";
import { ActionButton } from "../ui/ActionButton";
import { ActionDialog } from "../ui/Dialog";
import { DialogButton } from "../ui/DialogButton";
import { plainly } from "../ui/format";
import { Empty, Loaded } from "../ui/States";
import { Table } from "../ui/Table";
import { Time } from "../ui/Time";
import { toast } from "../ui/Toasts";

const ROUTE = "/failed-requests";

export function FailedRequests() {
  const failed = useInfiniteQuery({
    queryKey: ["failed requests"],
    initialPageParam: undefined as string | undefined,
    queryFn: ({ pageParam: cursor }) => api.get(ROUTE, { query: { cursor } }),
    getNextPageParam: ({ next }) => next,
    refetchInterval: REFRESH.lists,
  });
  return (
    <>
      <Loaded query={failed}>
        {({ pages }) => {
          const requests = pages.flatMap(({ items }) => items);
          return requests.length === 0 ? (
            <Empty icon={CircleCheck} title="No request has failed">
              <p>What an application asks for in its own transaction is kept here if it can no longer be done.</p>
            </Empty>
          ) : (
            <Table
              rows={requests}
              keyOf={({ id }) => id}
              columns={[
                { title: "Request", cell: (request) => <strong>{describe(request)}</strong> },
                { title: "Failure", kind: "main", cell: ({ failure }) => plainly(failure) },
                { title: "Made", cell: ({ madeAt }) => <Time value={madeAt} /> },
                { title: "Actions", kind: "actions", cell: (request) => <Actions request={request} /> },
              ]}
            />
          );
        }}
      </Loaded>
      {failed.hasNextPage && (
        <button type="button" onClick={() => void failed.fetchNextPage()}>
          Show more
        </button>
      )}
    </>
  );
}

function describe({ kind, flow, instanceId, subject }: FailedRequest) {
  switch (kind) {
    case "start":
      return `Start ${instanceId} in ${flow}`;
    case "event":
      return `Send ${subject} to ${instanceId ?? "all flows"}`;
    case "completion":
      return `Complete a task of ${instanceId}`;
  }
}

function Actions({ request }: { request: FailedRequest }) {
  const path = { id: request.id };
  async function retry() {
    await api.post(`${ROUTE}/{id}/retry`, { path });
    toast("The request is carried out.");
  }
  const discard = () => api.delete(`${ROUTE}/{id}`, { path }).catch(ifGone("That request is no longer kept."));
  return (
    <>
      <ActionButton needs="operator" run={retry}>
        Retry
      </ActionButton>
      <DialogButton
        detached
        needs="admin"
        dialog={(close) => (
          <ActionDialog danger title="Discard this request?" action="Discard it" run={discard} onClose={close}>
            <p>{describe(request)}: the application has committed to this, and it will then never happen.</p>
          </ActionDialog>
        )}
      >
        Discard…
      </DialogButton>
    </>
  );
}
