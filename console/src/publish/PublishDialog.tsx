import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { hasCode } from "../api/errors";
import { flowQuery } from "../api/queries";
import type { InFlight, Published } from "../api/types";
import { Dialog } from "../ui/Dialog";
import { count, list } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Failure, Loading } from "../ui/States";
import { Changes } from "./Changes";
import { CHOICES, describeImpact } from "./impact";
import { RolloutProgress } from "./RolloutProgress";
import type { Review, Source } from "./sources";

interface Props {
  source: Source;
  /** Edits of this author have yet to be saved. */
  isWaiting?: boolean;
  onClose: () => void;
}

export function PublishDialog({ source, isWaiting = false, onClose }: Props) {
  const [inFlight, setInFlight] = useState<InFlight>("keep");
  const [round, setRound] = useState(0);
  /** The review whose timers its reader has agreed to fire. */
  const [confirmed, setConfirmed] = useState<Review>();
  const hasVersion = Boolean(useQuery(flowQuery(source.key)).data);
  // It must not change under its reader's eyes: what is published is what was reviewed.
  const preview = useQuery({
    queryKey: ["review", source.key, source.title, inFlight, round],
    queryFn: ({ signal }) => source.review(inFlight, signal),
    enabled: !isWaiting,
    placeholderData: keepPreviousData,
    staleTime: "static",
    gcTime: 0,
  });
  const publishing = useMutation({ mutationFn: (review: Review) => review.publish(), meta: { showsFailure: true } });
  const review = preview.isPlaceholderData ? undefined : preview.data;
  const hasMovedOn = hasCode(publishing.error, "draft-conflict");
  const error = preview.error ?? (hasMovedOn ? null : publishing.error);

  function reviewAgain() {
    publishing.reset();
    setRound(round + 1);
  }

  if (publishing.data)
    return <Outcome published={publishing.data} hasRollout={inFlight !== "keep"} onClose={onClose} />;
  return (
    <Dialog title={source.title} wide onClose={onClose}>
      <div className="dialog-body">
        {preview.data && <Differences review={preview.data} isFirst={!hasVersion} />}
        {preview.data && hasVersion && (
          <fieldset className="choices" disabled={publishing.isPending || hasMovedOn}>
            <legend>Instances in flight</legend>
            {(Object.keys(CHOICES) as InFlight[]).map((choice) => (
              <label key={choice}>
                <input
                  type="radio"
                  name="inFlight"
                  checked={choice === inFlight}
                  onChange={() => setInFlight(choice)}
                />
                <strong>{CHOICES[choice].title}</strong>
                <span className="muted">{CHOICES[choice].meaning}</span>
              </label>
            ))}
          </fieldset>
        )}
        {!review && !error && <Loading>{isWaiting ? "Saving your edits…" : "Working out what this would do…"}</Loading>}
        {review && hasVersion && !hasMovedOn && <Effects review={review} inFlight={inFlight} />}
        {review && review.impact.dueNow > 0 && (
          <label className="check">
            <input
              type="checkbox"
              checked={confirmed === review}
              onChange={({ target }) => setConfirmed(target.checked ? review : undefined)}
            />
            Yes, fire {count(review.impact.dueNow, "timer")} now. This cannot be undone.
          </label>
        )}
        {hasMovedOn && (
          <Notice tone="warn">Someone has edited the draft since you began this review. Nothing was published.</Notice>
        )}
        {error && <Failure error={error} />}
      </div>
      <div className="dialog-foot">
        <button onClick={onClose}>Back</button>
        {hasMovedOn || preview.error ? (
          <button className="primary" onClick={reviewAgain}>
            Review again
          </button>
        ) : (
          <button
            className="primary"
            disabled={!review || publishing.isPending || (review.impact.dueNow > 0 && confirmed !== review)}
            onClick={() => review && publishing.mutate(review)}
          >
            {source.action}
          </button>
        )}
      </div>
    </Dialog>
  );
}

function Differences({ review: { changes, authors, edits, isStale }, isFirst }: { review: Review; isFirst: boolean }) {
  const by = authors.length > 0 ? ` by ${list(authors)}` : "";
  if (isFirst) return <p>This will be version 1{by && `,${by}`}. Its triggers take effect at once.</p>;
  if (changes.length === 0)
    return <p>Nothing differs from the current version, but instances of earlier ones can be brought up to it.</p>;
  return (
    <div>
      {isStale && (
        <Notice tone="warn">
          A version was published from elsewhere after this draft began. Some of this may undo it.
        </Notice>
      )}
      <h3>
        {count(changes.length, "change")}
        {by}
      </h3>
      <Changes changes={changes} edits={edits} />
    </div>
  );
}

function Effects({ review: { impact, details }, inFlight }: { review: Review; inFlight: InFlight }) {
  return (
    <Notice tone={impact.dueNow + impact.blocked > 0 ? "warn" : "info"}>
      <strong>{describeImpact(inFlight, impact)}</strong>
      {details.length > 0 && (
        <ul>
          {details.map(({ reason, instances }) => (
            <li key={reason}>
              {count(instances, "instance is", "instances are")} blocked: {reason}
            </li>
          ))}
        </ul>
      )}
    </Notice>
  );
}

function Outcome({
  published,
  hasRollout,
  onClose,
}: {
  published: Published;
  hasRollout: boolean;
  onClose: () => void;
}) {
  const { key, version, added } = published;
  const rollout = useQuery(flowQuery(key)).data?.rollout;
  return (
    <Dialog title={added ? `Version ${version} is published` : `Version ${version} stays`} onClose={onClose}>
      <div className="dialog-body">
        <p>
          New instances use it.{" "}
          {hasRollout && rollout?.state !== "done" && "You can close this: the rollout goes on by itself."}
        </p>
        {hasRollout &&
          (rollout?.version === version ? <RolloutProgress flowKey={key} rollout={rollout} /> : <Loading />)}
      </div>
      <div className="dialog-foot">
        <button className="primary" onClick={onClose}>
          Done
        </button>
      </div>
    </Dialog>
  );
}
