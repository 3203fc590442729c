import { stepIds } from "../model/nesting";
import { useMay } from "../shell/session";
import { useCurrentFlow } from "./useCurrentFlow";

/** `since` is a local time, as its field has it. */
export interface Origin {
  at: string;
  since: string;
}

export function originFields({ at, since }: Origin) {
  return { at: at || undefined, since: since ? new Date(since).toJSON() : undefined };
}

/** For work that comes from another system, and is under way already. */
export function StartAt({
  flowKey,
  value,
  onChange,
}: {
  flowKey: string;
  value: Origin;
  onChange: (to: Origin) => void;
}) {
  const flow = useCurrentFlow(flowKey).data;
  return (
    useMay("operator") && (
      <details>
        <summary>Begin at a later step</summary>
        <div className="fields">
          <label className="field">
            <span className="label">Step</span>
            <select value={value.at} onChange={({ target }) => onChange({ ...value, at: target.value })}>
              <option value="">The beginning</option>
              {stepIds(flow ?? {}).map((id) => (
                <option key={id}>{id}</option>
              ))}
            </select>
          </label>
          <label className="field">
            <span className="label">As if it had waited there since</span>
            <input
              type="datetime-local"
              value={value.since}
              onChange={({ target }) => onChange({ ...value, since: target.value })}
            />
          </label>
        </div>
      </details>
    )
  );
}
