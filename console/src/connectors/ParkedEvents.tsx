import { useInfiniteQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "react-router";
import { api } from "../api/client";
import { ifGone } from "../api/errors";
import { REFRESH } from "../api/queries";
import type { ParkedEvent } from "../api/types";
import { useMay } from "../shell/session";
import { ActionButton } from "../ui/ActionButton";
import { ActionDialog } from "../ui/Dialog";
import { DialogButton } from "../ui/DialogButton";
import { count, plainly } from "../ui/format";
import { links } from "../ui/links";
import { Loaded } from "../ui/States";
import { Time } from "../ui/Time";
import { toast } from "../ui/Toasts";

export function ParkedEvents({ sink }: { sink: string }) {
  return (
    <DialogButton detached dialog={(close) => <ParkedEventsDialog sink={sink} onClose={close} />}>
      Show parked events
    </DialogButton>
  );
}

function ParkedEventsDialog({ sink: name, onClose }: { sink: string; onClose: () => void }) {
  const parked = useInfiniteQuery({
    queryKey: ["parked", name],
    initialPageParam: undefined as string | undefined,
    queryFn: ({ pageParam: cursor }) => api.get("/sinks/{name}/parked", { path: { name }, query: { cursor } }),
    getNextPageParam: ({ next }) => next,
    refetchInterval: REFRESH.lists,
    gcTime: 0,
  });
  async function replay() {
    const { replayed } = await api.post("/sinks/{name}/replay", { path: { name } });
    toast(`${count(replayed, "event")} replayed.`);
  }
  return (
    <ActionDialog
      wide
      title={`Parked events of ${name}`}
      action="Replay them all"
      obstacle={useMay("operator") ? undefined : "Replaying them needs the role operator."}
      run={replay}
      onClose={onClose}
    >
      <p>The receiver refuses these while it takes others. A replay offers them again now.</p>
      <Loaded query={parked}>
        {({ pages }) => {
          const events = pages.flatMap(({ items }) => items);
          return events.length === 0 ? (
            <p className="muted">None is parked now.</p>
          ) : (
            <ol className="refused" tabIndex={0} aria-label="Parked events">
              {events.map((event) => (
                <Parked key={event.id} sink={name} event={event} />
              ))}
            </ol>
          );
        }}
      </Loaded>
      {parked.hasNextPage && (
        <button type="button" onClick={() => void parked.fetchNextPage()}>
          Show more
        </button>
      )}
    </ActionDialog>
  );
}

function Parked({ sink: name, event }: { sink: string; event: ParkedEvent }) {
  const { id, type, flow, instanceId, failure, nextTryAt, waitingBehind } = event;
  const [isAsking, setAsking] = useState(false);
  const discard = () =>
    api.delete("/sinks/{name}/parked/{id}", { path: { name, id } }).catch(ifGone("That event is no longer parked."));
  return (
    <li>
      <div className="row">
        <p>
          <strong>{type}</strong> of{" "}
          <Link to={instanceId === null ? links.flow(flow) : links.instance(instanceId)}>{instanceId ?? flow}</Link>
        </p>
        {useMay("admin") && (
          <button type="button" className="small" onClick={() => setAsking(!isAsking)}>
            {isAsking ? "Keep it" : "Discard…"}
          </button>
        )}
      </div>
      <p className="problem">{plainly(failure)}</p>
      <p className="hint">
        Next try: <Time value={nextTryAt} />.{" "}
        {waitingBehind > 0 && `${count(waitingBehind, "later event waits", "later events wait")} behind it.`}
      </p>
      {isAsking && (
        <ActionButton needs="admin" className="small danger" run={discard}>
          Discard it, so that the receiver never gets it
        </ActionButton>
      )}
    </li>
  );
}
