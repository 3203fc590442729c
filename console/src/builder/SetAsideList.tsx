import type { FlowJson } from "../model/flow";
import { at, pathOf } from "../model/json";
import { applyEdit, patchBetween, type Conflict } from "../model/merge";
import { Place, Value } from "../publish/Changes";
import type { DraftSession, SetAside } from "./DraftSession";

/** Edits that were not saved. Each stays here, with both values, until its author has chosen. */
export function SetAsideList({ session, flow, items }: { session: DraftSession; flow: FlowJson; items: SetAside[] }) {
  return (
    <div className="set-aside">
      {items.map((item, i) => (
        <section key={i} role="alert" aria-label={item.refusal ? "Refused edit" : "Clash"}>
          <h2>{item.refusal ? "This edit was refused" : "Someone else changed this first"}</h2>
          {item.refusal && <p className="problem">{item.refusal}</p>}
          {differences(flow, item).map(({ path, yours, theirs }) => (
            <div key={path.join("/")}>
              <Place path={path} />
              <dl>
                <dt>Yours</dt>
                <dd>
                  <Value value={yours} />
                </dd>
                <dt>{item.refusal ? "Saved" : "Theirs"}</dt>
                <dd>
                  <Value value={theirs} />
                </dd>
              </dl>
            </div>
          ))}
          <div className="actions">
            <button onClick={() => session.settle(item, "theirs")}>{item.refusal ? "Drop it" : "Keep theirs"}</button>
            <button onClick={() => session.settle(item, "yours")}>{item.refusal ? "Try again" : "Use mine"}</button>
          </div>
        </section>
      ))}
    </div>
  );
}

/** Against the draft as it is now, since the other author may still be typing. */
function differences(flow: FlowJson, { edit }: SetAside): Conflict[] {
  const merged = applyEdit(flow, edit);
  if (merged.conflicts.length > 0) return merged.conflicts;
  const { set, unset } = patchBetween(flow, merged.flow);
  return [...Object.keys(set), ...unset]
    .map(pathOf)
    .filter(([first]) => first !== "layout")
    .map((path) => ({ path, yours: at(merged.flow, ...path), theirs: at(flow, ...path) }));
}
