import { useMemo, useState } from "react";
import type { Rehearsal } from "../../api/types";
import { Diagram } from "../../diagram/Diagram";
import type { FlowJson } from "../../model/flow";
import { number } from "../../ui/format";
import { Failure, Loading } from "../../ui/States";
import { groupsOf, markingsOf } from "./findings";
import { TwoPaths } from "./TwoPaths";
import { useRehearsal, type Content } from "./useRehearsal";

const DAY = 86_400_000;

/** In a busy flow the latest instances are too young to tell. */
const AGES = [
  [0, "The latest"],
  [DAY, "At least a day old"],
  [7 * DAY, "At least a week old"],
  [30 * DAY, "At least a month old"],
] as const;

const SHARES = [
  ["same", "info", "the same"],
  ["different", "warn", "different"],
  ["unknown", "neutral", "unknown"],
] as const;

/** What the content would have done to the instances that have already run. */
export function RehearsalPanel({ flowKey, flow, content }: { flowKey: string; flow: FlowJson; content: Content }) {
  const [age, setAge] = useState(0);
  const { rehearsal, error } = useRehearsal(flowKey, content, age);
  return (
    <section className="rehearsal" aria-label="Rehearsal">
      <div className="rehearsal-head">
        <h3>
          Rehearsal <span className="muted">on what really happened</span>
        </h3>
        <select
          aria-label="Instances to rehearse on"
          value={age}
          onChange={({ target }) => setAge(Number(target.value))}
        >
          {AGES.map(([millis, text]) => (
            <option key={millis} value={millis}>
              {text}
            </option>
          ))}
        </select>
      </div>
      {error ? (
        <Failure error={error} />
      ) : rehearsal?.state === "done" ? (
        <Result key={rehearsal.id} flow={flow} rehearsal={rehearsal} />
      ) : (
        <Loading>
          Running them again…{rehearsal && ` ${number(rehearsal.instances)} of ${number(rehearsal.total)}`}
        </Loading>
      )}
    </section>
  );
}

function Result({ flow, rehearsal }: { flow: FlowJson; rehearsal: Rehearsal }) {
  const markings = useMemo(() => markingsOf(flow, rehearsal), [flow, rehearsal]);
  const groups = groupsOf(rehearsal);
  const [chosen, choose] = useState(0);
  const group = groups[chosen];
  return (
    <>
      <p className="verdict" aria-live="polite">
        {rehearsal.summary}
      </p>
      <div className="shares">
        <div className="bar" aria-hidden>
          {SHARES.map(
            ([share, tone]) =>
              rehearsal[share] > 0 && <span key={share} className={tone} style={{ flexGrow: rehearsal[share] }} />,
          )}
        </div>
        {SHARES.map(([share, tone, text]) => (
          <span key={share} className={`share ${tone}`}>
            <strong>{number(rehearsal[share])}</strong> {text}
          </span>
        ))}
      </div>
      <div className="rehearsal-detail">
        <Diagram flow={flow} markings={markings} focus={groups[0]?.step ?? undefined} />
        {group && (
          <div className="rehearsal-cases">
            <div className="groups" role="group" aria-label="Findings">
              {groups.map(({ tone, count, text }, index) => (
                <button key={index} className={tone} aria-pressed={index === chosen} onClick={() => choose(index)}>
                  <strong>{number(count)}</strong>
                  <span>{text}</span>
                </button>
              ))}
            </div>
            <TwoPaths key={chosen} rehearsal={rehearsal} sampleIds={group.sampleIds} />
          </div>
        )}
      </div>
    </>
  );
}
