import { useQuery } from "@tanstack/react-query";
import { api } from "../api/client";
import type { Published } from "../api/types";
import { Dialog } from "../ui/Dialog";
import { Loading } from "../ui/States";
import { RolloutProgress } from "./RolloutProgress";
import type { Review } from "./sources";

const LOOK_MILLIS = 500;

interface Props {
  published: Published;
  review: Review;
  onClose: () => void;
}

export function Outcome({ published: { key, version }, review: { inFlight, current }, onClose }: Props) {
  // Someone else may have published the very same a moment earlier.
  const isNew = version !== current?.version;
  const hasRollout = inFlight !== "keep" && version > 1;
  // Asked afresh, since what was known before the publish may be of an earlier rollout to the same version.
  const { data: rollout } = useQuery({
    queryKey: ["rollout", key, version],
    queryFn: async () => (await api.get("/flows/{key}", { path: { key } })).rollout,
    enabled: hasRollout,
    refetchInterval: ({ state }) => state.data?.state !== "done" && LOOK_MILLIS,
    gcTime: 0,
  });
  return (
    <Dialog title={isNew ? `Version ${version} is published` : `Version ${version} stays`} onClose={onClose}>
      <div className="dialog-body">
        <p>
          New instances use it.{" "}
          {rollout && rollout.version > version && "A later publish has since taken over its rollout. "}
          {hasRollout && rollout?.state !== "done" && "You can close this: the rollout goes on by itself."}
        </p>
        {hasRollout && (rollout ? <RolloutProgress flowKey={key} rollout={rollout} /> : <Loading />)}
      </div>
      <div className="dialog-foot">
        <button className="primary" onClick={({ detail }) => detail < 2 && onClose()}>
          Done
        </button>
      </div>
    </Dialog>
  );
}
