import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { outage } from "../api/client";
import { hasCode } from "../api/errors";
import type { InFlight } from "../api/types";
import type { Path } from "../model/json";
import { Dialog } from "../ui/Dialog";
import { count, list, number } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Failure, Loading } from "../ui/States";
import { useStore } from "../ui/store";
import { Differences, Effects, Faults } from "./Findings";
import { CHOICES, firesMoreThan } from "./impact";
import { previewProgress } from "./longPreview";
import { Outcome } from "./Outcome";
import { RehearsalPanel } from "./rehearsal/RehearsalPanel";
import type { Review, Source } from "./sources";

/** This author's work that is not in the draft. */
export interface Unsaved {
  /** Some is on its way. */
  isSaving: boolean;
  /** What is not, in words. */
  leftOut: string[];
}

interface Props {
  source: Source;
  unsaved?: Unsaved;
  /** Leads to a field of the content. */
  onShow?: (path: Path) => void;
  onClose: () => void;
}

class MoreTimersDue extends Error {}

export function PublishDialog({ source, unsaved = { isSaving: false, leftOut: [] }, onShow, onClose }: Props) {
  const { isSaving, leftOut } = unsaved;
  const [inFlight, setInFlight] = useState<InFlight>("keep");
  const [round, setRound] = useState(0);
  /** The review whose timers its reader has agreed to fire. */
  const [confirmed, setConfirmed] = useState<Review>();
  const [goesWithout, setGoesWithout] = useState(false);
  // It must not change under its reader's eyes: what is published is what was reviewed.
  const preview = useQuery({
    queryKey: ["review", source.key, source.title, inFlight, round],
    queryFn: ({ signal }) => source.review(inFlight, signal),
    enabled: !isSaving,
    placeholderData: keepPreviousData,
    structuralSharing: false,
    staleTime: "static",
    gcTime: 0,
  });
  const isUnderWay = useRef(false);
  const publishing = useMutation({
    mutationFn: publish,
    onError: () => (isUnderWay.current = false),
    meta: { showsFailure: true },
  });
  const review = preview.isPlaceholderData ? undefined : preview.data;
  // A node of 0.1.0 answers without them.
  const { warnings = [] } = { ...preview.data };
  const error = preview.error ?? publishing.error;
  const outdated = whyOutdated(error, publishing.error !== null);
  const isReady =
    review &&
    (review.impact.dueNow === 0 || confirmed === review) &&
    (leftOut.length === 0 || goesWithout) &&
    !isSaving;

  // What a choice would do, or why it failed, comes last, where a small window would hide it.
  const body = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (error ?? inFlight !== "keep") body.current?.lastElementChild?.scrollIntoView({ block: "nearest" });
  }, [review, error, inFlight]);

  function begin() {
    // The button is disabled only by the next render, which a second click may not wait for.
    if (!review || isUnderWay.current) return;
    isUnderWay.current = true;
    publishing.mutate(review);
  }

  function reviewAgain() {
    publishing.reset();
    setRound(round + 1);
  }

  function show(path: Path) {
    onClose();
    onShow?.(path);
  }

  if (publishing.data) return <Outcome published={publishing.data} review={publishing.variables} onClose={onClose} />;
  return (
    <Dialog title={source.title} wide onClose={onClose}>
      <div className="publishing">
        <div ref={body} className="dialog-body">
          {leftOut.length > 0 && (
            <Notice tone="warn">
              <p>Not everything is saved. This would be left out: {list(leftOut)}.</p>
              <Confirmation isGiven={goesWithout} onChange={setGoesWithout} text="Publish without it" />
            </Notice>
          )}
          {preview.data && <Differences review={preview.data} hasUnsaved={leftOut.length > 0} />}
          {warnings.length > 0 && <Faults faults={warnings} areWarnings onShow={onShow && show} />}
          {preview.data?.current && (
            <Choices
              value={inFlight}
              disabled={publishing.isPending || outdated !== undefined}
              onChange={setInFlight}
            />
          )}
          {!review && !error && <Waiting isSaving={isSaving} />}
          {review?.current && !outdated && <Effects review={review} />}
          {review && !outdated && review.impact.dueNow > 0 && (
            <Confirmation
              isGiven={confirmed === review}
              onChange={(isGiven) => setConfirmed(isGiven ? review : undefined)}
              text={`Yes, fire ${count(review.impact.dueNow, "timer")} now. This cannot be undone.`}
            />
          )}
          {outdated ? (
            <Notice tone="warn">{outdated}</Notice>
          ) : (
            error && <Refusal error={error} onShow={onShow && show} />
          )}
        </div>
        {preview.data?.rehearsable && (
          <RehearsalPanel flowKey={source.key} flow={preview.data.flow} content={preview.data.rehearsable} />
        )}
      </div>
      <div className="dialog-foot">
        <button onClick={onClose}>Back</button>
        {outdated || preview.error ? (
          <button className="primary" onClick={({ detail }) => detail < 2 && reviewAgain()}>
            Review again
          </button>
        ) : (
          <button
            className="primary"
            disabled={!isReady || publishing.isPending}
            onClick={({ detail }) => detail < 2 && begin()}
          >
            {source.action}
          </button>
        )}
      </div>
    </Dialog>
  );
}

/** Time alone can outdate a review, so the timers are counted once more. */
async function publish(review: Review) {
  if (review.inFlight !== "keep") {
    const { impact } = await review.previewAgain();
    if (firesMoreThan(review.impact, impact))
      throw new MoreTimersDue(`By now ${count(impact.dueNow, "timer")} would fire at once.`);
  }
  return review.publish();
}

function whyOutdated(error: Error | null, wasSent: boolean): string | undefined {
  if (wasSent && hasCode(error, "unavailable")) return "No answer came, so this may or may not have been published.";
  const reason =
    error instanceof MoreTimersDue
      ? error.message
      : hasCode(error, "stale")
        ? "Another version has been published since you began this review."
        : hasCode(error, "draft-conflict") &&
          "Someone has edited the draft since you began this review, or published a version.";
  return reason ? `${reason} Nothing was published.` : undefined;
}

function Choices({
  value,
  disabled,
  onChange,
}: {
  value: InFlight;
  disabled: boolean;
  onChange: (to: InFlight) => void;
}) {
  return (
    <fieldset className="choices" disabled={disabled}>
      <legend>Instances in flight</legend>
      {(Object.keys(CHOICES) as InFlight[]).map((choice) => (
        <label key={choice}>
          <input type="radio" name="inFlight" checked={choice === value} onChange={() => onChange(choice)} />
          <strong>{CHOICES[choice].title}</strong>
          <span className="muted">{CHOICES[choice].meaning}</span>
        </label>
      ))}
    </fieldset>
  );
}

function Confirmation({
  text,
  isGiven,
  onChange,
}: {
  text: string;
  isGiven: boolean;
  onChange: (to: boolean) => void;
}) {
  return (
    <label className="check">
      <input type="checkbox" checked={isGiven} onChange={({ target }) => onChange(target.checked)} />
      {text}
    </label>
  );
}

function Waiting({ isSaving }: { isSaving: boolean }) {
  const isAway = useStore(outage) !== undefined;
  const progress = useStore(previewProgress);
  if (progress)
    return (
      <div className="rollout">
        <p role="status">
          {number(progress.examined)} of {count(progress.total, "instance")} looked at. This goes on if you leave.
        </p>
        <progress aria-label="Instances looked at" max={progress.total} value={progress.examined} />
      </div>
    );
  if (isSaving && isAway)
    return <Notice tone="warn">Your edits are not saved yet, as the server cannot be reached.</Notice>;
  return <Loading>{isSaving ? "Saving your edits…" : "Working out what this would do…"}</Loading>;
}

function Refusal({ error, onShow }: { error: Error; onShow?: (path: Path) => void }) {
  const problems = hasCode(error, "invalid-flow") ? error.problem.problems : undefined;
  return problems ? <Faults faults={problems} onShow={onShow} /> : <Failure error={error} />;
}
