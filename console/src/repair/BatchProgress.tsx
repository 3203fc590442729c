import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { api } from "../api/client";
import type { BatchRun } from "../api/types";
import { ActionButton } from "../ui/ActionButton";
import { count, number } from "../ui/format";
import { links } from "../ui/links";
import { Notice } from "../ui/Notice";
import { OPERATIONS } from "./operations";

const POLL_MILLIS = 500;

/** The batch as it is by now, for as long as it runs. */
export function useBatch(begun: BatchRun | undefined): BatchRun | undefined {
  const id = begun?.id ?? "";
  const { data } = useQuery({
    queryKey: ["batch", id],
    queryFn: ({ signal }) => api.get("/batches/{id}", { path: { id }, signal }),
    enabled: begun?.state === "running",
    refetchInterval: ({ state }) => (state.data ?? begun)?.state === "running" && POLL_MILLIS,
  });
  return begun?.state === "running" ? (data ?? begun) : begun;
}

export function BatchProgress({ batch }: { batch: BatchRun }) {
  const { id, operation, dryRun, state, total, done, blocked, details } = batch;
  const isRunning = state === "running";
  return (
    <div className="rollout">
      <div className="row">
        <strong role="status">
          {number(done)} of {count(total, "instance")} {dryRun && "would be "}
          {OPERATIONS[operation].done}
          {isRunning ? " so far" : state === "stopped" && ", and then it was stopped"}.
        </strong>
        {isRunning && id !== null && !dryRun && (
          <ActionButton needs="operator" className="small" run={() => api.post("/batches/{id}/stop", { path: { id } })}>
            Stop
          </ActionButton>
        )}
      </div>
      {isRunning && <progress aria-label="Instances dealt with" max={Math.max(1, total)} value={done + blocked} />}
      {blocked > 0 && (
        <Notice tone="warn">
          {count(blocked, "instance")} {dryRun ? "would be" : blocked === 1 ? "was" : "were"} left alone:
          <ul className="batch-reasons">
            {details.map(({ reason, instances, sampleIds }) => (
              <li key={reason}>
                <strong>{number(instances)}</strong> {reason}.{" "}
                {sampleIds.map((sample, i) => (
                  <Link key={sample} title={sample} to={links.instance(sample)}>
                    Example {i + 1}
                  </Link>
                ))}
              </li>
            ))}
          </ul>
        </Notice>
      )}
    </div>
  );
}
