import { useQuery } from "@tanstack/react-query";
import { Zap } from "lucide-react";
import { api } from "../api/client";
import { REFRESH } from "../api/queries";
import { Withdraw } from "../events/Withdraw";
import { Panel } from "../ui/Page";
import { Time } from "../ui/Time";

const SHOWN = 20;

/** The events that were sent to the instance and that no wait has taken, if there are any. */
export function KeptEvents({ instanceId }: { instanceId: string }) {
  const { items = [], next = null } =
    useQuery({
      queryKey: ["kept events", instanceId],
      queryFn: ({ signal }) => api.get("/kept-events", { query: { instance: instanceId, limit: SHOWN }, signal }),
      refetchInterval: REFRESH.lists,
    }).data ?? {};
  return (
    items.length > 0 && (
      <Panel title="Kept events">
        <p className="hint">No wait has taken these. They are kept until one does, or the instance ends.</p>
        {items.map((event) => (
          <div key={event.id} className="awaited">
            <Zap />
            <span>
              {event.type} {event.key !== null && <span className="muted">for {event.key}</span>}
              <br />
              <span className="muted">
                <Time value={event.acceptedAt} />
              </span>
            </span>
            <Withdraw event={event} />
          </div>
        ))}
        {next !== null && <p className="muted">There are more than these {items.length}.</p>}
      </Panel>
    )
  );
}
