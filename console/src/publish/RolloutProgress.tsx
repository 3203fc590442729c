import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { api } from "../api/client";
import type { Rollout } from "../api/types";
import { count } from "../ui/format";
import { links } from "../ui/links";
import { Notice } from "../ui/Notice";
import { describeProgress } from "./impact";

const BLOCKED_SHOWN = 10;

export function RolloutProgress({ flowKey: key, rollout }: { flowKey: string; rollout: Rollout }) {
  const { state, version, inFlight, total, done, blocked } = rollout;
  const samples = useQuery({
    queryKey: ["blocked", key, version, state, Math.min(blocked, BLOCKED_SHOWN)],
    queryFn: () => api.get("/flows/{key}/blocked", { path: { key }, query: { limit: BLOCKED_SHOWN } }),
    enabled: blocked > 0,
  });
  const what =
    inFlight === "migrate"
      ? `Moving instances to version ${version}`
      : `Giving instances the times of version ${version}`;
  return (
    <div className="rollout">
      <div className="row">
        <span>{what}</span>
        <strong role="status">{describeProgress(rollout)}</strong>
      </div>
      <progress aria-label={what} max={1} value={state === "done" ? 1 : done / Math.max(1, total)} />
      {blocked > 0 && (
        <Notice tone="warn">
          {count(blocked, "instance")} could not be brought up to date in full{blocked > BLOCKED_SHOWN && ", such as"}:
          <ul className="blocked">
            {samples.data?.items.map(({ instanceId, reason }) => (
              <li key={instanceId}>
                <Link className="clip" title={instanceId} to={links.instance(instanceId)}>
                  {instanceId}
                </Link>
                <p>{reason}</p>
              </li>
            ))}
          </ul>
        </Notice>
      )}
    </div>
  );
}
