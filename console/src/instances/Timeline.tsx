import { useState } from "react";
import type { HistoryEvent } from "../api/types";
import { show } from "../model/json";
import type { Tone } from "../ui/Badge";
import { count, moment, number, plainly, span, words } from "../ui/format";
import { Panel } from "../ui/Page";
import { Loaded, Loading } from "../ui/States";
import type { History } from "./useHistory";

const TYPES: Record<string, [string, Tone] | undefined> = {
  "instance.started": ["Started", "info"],
  "instance.finished": ["Ended", "good"],
  "instance.paused": ["Paused", "warn"],
  "instance.resumed": ["Resumed", "info"],
  "instance.cancelled": ["Cancelled", "warn"],
  "instance.migrated": ["Moved to another version", "info"],
  "step.finished": ["Finished", "good"],
  "step.interrupted": ["Interrupted", "warn"],
  "step.recomputed": ["Computed again from the variables", "info"],
  "choice.resolved": ["Chose a way", "neutral"],
  "timer.fired": ["Timer fired", "warn"],
  "timer.retimed": ["Timer got a new time", "info"],
  "timer.moved": ["Timer moved by hand", "info"],
  "event.received": ["Event received", "info"],
  "event.kept": ["Event kept, as nothing waited for it", "warn"],
  "event.withdrawn": ["Event withdrawn", "neutral"],
  "event.emitted": ["Event sent", "neutral"],
  "variables.changed": ["Variables changed", "neutral"],
  "task.claimed": ["Claimed", "neutral"],
  "task.unclaimed": ["Given back", "neutral"],
  "attempt.failed": ["Attempt failed", "warn"],
  "attempt.late": ["Attempt answered too late to count", "warn"],
  "error.caught": ["Error caught", "warn"],
  "incident.opened": ["Incident opened", "bad"],
  "incident.resolved": ["Incident resolved", "good"],
};

const TIMES = ["from", "to", "dueAt"];
const UNSHOWN = ["id", "incident"];
const SHOWN_AT_ONCE = 200;

export function Timeline({ history }: { history: History }) {
  const [shown, setShown] = useState(SHOWN_AT_ONCE);
  return (
    <Panel title="Timeline" actions={<span className="hint">Newest first</span>}>
      <Loaded query={history}>
        {({ events, isWhole }) =>
          isWhole ? (
            <>
              <ol className="timeline">
                {events
                  .slice(-shown)
                  .reverse()
                  .map((event, i, newestFirst) => (
                    <Entry
                      key={event.id}
                      event={event}
                      showsTime={event.time.slice(0, 19) !== newestFirst[i - 1]?.time.slice(0, 19)}
                    />
                  ))}
              </ol>
              {events.length > shown && (
                <button onClick={() => setShown(shown + SHOWN_AT_ONCE)}>
                  Show more of the {number(events.length - shown)} earlier
                </button>
              )}
            </>
          ) : (
            <Loading>{count(events.length, "entry", "entries")} read. The diagram has only those so far.</Loading>
          )
        }
      </Loaded>
    </Panel>
  );
}

function Entry({ event: { type, step, time, data }, showsTime }: { event: HistoryEvent; showsTime: boolean }) {
  const [title, tone] = TYPES[type] ?? [type, "neutral"];
  return (
    <li className={data.state === "failed" ? "bad" : data.state === "cancelled" ? "neutral" : tone}>
      {showsTime && <time dateTime={time}>{moment(time)}</time>}
      <div className="event">
        <strong>{title}</strong> {step !== null && <span className="place">{step}</span>}
      </div>
      {Object.entries(data)
        .filter(([name]) => !UNSHOWN.includes(name))
        .map(([name, value]) => (
          <div key={name} className="detail">
            {detail(name, value)}
          </div>
        ))}
    </li>
  );
}

function detail(name: string, value: unknown): string {
  if (name === "tookMillis" && typeof value === "number") return `after ${span(value)}`;
  const text = show(value);
  const isTime = TIMES.includes(name) && typeof value === "string";
  return `${words(name)}: ${isTime ? moment(text) : name === "message" ? plainly(text) : text}`;
}
