import type { HistoryEvent } from "../api/types";
import { show } from "../model/json";
import type { Tone } from "../ui/Badge";
import { moment, span } from "../ui/format";
import { Panel } from "../ui/Page";
import { Loaded } from "../ui/States";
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
  "choice.resolved": ["Chose a way", "neutral"],
  "timer.fired": ["Timer fired", "warn"],
  "timer.retimed": ["Timer got a new time", "info"],
  "timer.moved": ["Timer moved by hand", "info"],
  "event.received": ["Event received", "info"],
  "event.emitted": ["Event sent", "neutral"],
  "variables.changed": ["Variables changed", "neutral"],
  "task.claimed": ["Claimed", "neutral"],
  "task.unclaimed": ["Given back", "neutral"],
  "attempt.failed": ["Attempt failed", "warn"],
  "error.caught": ["Error caught", "warn"],
  "incident.opened": ["Incident opened", "bad"],
  "incident.resolved": ["Incident resolved", "good"],
};

const TIMES = ["from", "to", "dueAt"];
const UNSHOWN = ["id", "incident"];
const LONGEST_VALUE = 300;

export function Timeline({ history: { query, more } }: { history: History }) {
  return (
    <Panel title="Timeline">
      <Loaded query={query}>
        {({ events, hasMore }) => (
          <>
            <ol className="timeline">
              {events.map((event, i) => (
                <Entry
                  key={event.id}
                  event={event}
                  showsTime={event.time.slice(0, 19) !== events[i - 1]?.time.slice(0, 19)}
                />
              ))}
            </ol>
            {hasMore && <button onClick={more}>Show what came later, here and on the diagram</button>}
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function Entry({ event: { type, step, time, data }, showsTime }: { event: HistoryEvent; showsTime: boolean }) {
  const [title, tone] = TYPES[type] ?? [type, "neutral"];
  return (
    <li className={data.state === "failed" ? "bad" : tone}>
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
  const text = TIMES.includes(name) && typeof value === "string" ? moment(value) : show(value);
  const words = name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  return `${words}: ${text.length > LONGEST_VALUE ? text.slice(0, LONGEST_VALUE) + "…" : text}`;
}
