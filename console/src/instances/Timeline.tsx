import { useState } from "react";
import type { HistoryEvent } from "../api/types";
import { show } from "../model/json";
import type { Tone } from "../ui/Badge";
import { count, list, moment, number, plainly, span, words } from "../ui/format";
import { Panel } from "../ui/Page";
import { Loaded, Loading } from "../ui/States";
import { stepName } from "./Standing";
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
  "step.moved": ["Moved by hand from", "info"],
  "step.skipped": ["Skipped", "info"],
  "step.recomputed": ["Computed again from the variables", "info"],
  "choice.resolved": ["Chose a way", "neutral"],
  "fork.resolved": ["Chose its branches", "neutral"],
  "step.undoable": ["Can be undone", "neutral"],
  "undo.awaiting": ["Answer awaited", "warn"],
  "undo.started": ["Undoing began", "warn"],
  "step.undone": ["Undone", "good"],
  "decision.made": ["Decided", "neutral"],
  "condition.met": ["Condition became true", "warn"],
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
  "error.raised": ["Error raised", "warn"],
  "error.caught": ["Error caught", "warn"],
  "incident.opened": ["Incident opened", "bad"],
  "incident.resolved": ["Incident resolved", "good"],
};

const TIMES = ["from", "to", "dueAt", "since"];
const LABELS = new Map([
  ["with", "by the step"],
  ["at", "caught at"],
  ["scope", "of the scope"],
]);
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
        <strong>{title}</strong> {step !== null && <span className="place">{stepName(step)}</span>}
      </div>
      {Object.entries(data)
        .filter(([name, value]) => !UNSHOWN.includes(name) && !(name === "inDoubt" && value === false))
        .map(([name, value]) => (
          <div key={name} className="detail">
            {detail(type, name, value)}
          </div>
        ))}
    </li>
  );
}

function detail(type: string, name: string, value: unknown): string {
  if ((type === "step.moved" && name === "to") || (type === "instance.started" && name === "at"))
    return `${name}: ${show(value)}`;
  if (name === "tookMillis" && typeof value === "number") return `after ${span(value)}`;
  if (name === "inDoubt") return "in doubt: it may or may not have taken effect";
  if (name === "undo") return "what it has done is to be undone first";
  // The table counts its rules from 1.
  if (name === "rules" && Array.isArray(value))
    return value.length === 0
      ? "no rule matched"
      : `matched: ${list(value.map((index) => `rule ${Number(index) + 1}`))}`;
  if (name === "chosen" && typeof value === "number") return `chosen: rule ${value + 1}`;
  if (name === "names" && Array.isArray(value))
    return `named: ${list(value.filter((each) => typeof each === "string"))}`;
  if (name === "cause" && value === "scope") return "cause: a scope around it ended";
  const text = name === "at" ? stepName(show(value)) : show(value);
  const isTime = TIMES.includes(name) && typeof value === "string";
  return `${LABELS.get(name) ?? words(name)}: ${isTime ? moment(text) : name === "message" ? plainly(text) : text}`;
}
