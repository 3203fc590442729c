import { Badge, type Tone } from "../ui/Badge";
import { FirstFew } from "../ui/FirstFew";
import { count, number } from "../ui/format";
import { Panel } from "../ui/Page";
import type { Undoing, UndoState } from "./undoings";

const WORDS: Record<UndoState, [Tone, string]> = {
  undoing: ["info", "Being undone"],
  awaited: ["warn", "Answer awaited"],
  due: ["warn", "To be undone"],
  kept: ["neutral", "Can be undone"],
  covered: ["neutral", "Left to its scope"],
  undone: ["good", "Undone"],
};

export function UndoPanel({ undoings, isLive }: { undoings: Undoing[]; isLive: boolean }) {
  return (
    <Panel title="Undo">
      <FirstFew items={undoings} noun="step">
        {({ step, state, visits, inDoubt }) => {
          const [tone, text] =
            isLive || state === "undone" || state === "covered" ? WORDS[state] : (["warn", "Not undone"] as const);
          return (
            <div key={state + step} role="group" aria-label={`${text}: ${step}`}>
              <div className="row">
                <span>
                  <strong>{step}</strong> {visits > 1 && <span className="muted">{count(visits, "time")}</span>}
                </span>
                <Badge tone={tone}>{text}</Badge>
              </div>
              {state === "awaited" && isLive && (
                <p className="hint">
                  It was interrupted while it was at work. An undo waits until it answers or runs out of time.
                </p>
              )}
              {inDoubt > 0 && (
                <p className="hint">
                  {visits > 1 ? `${number(inDoubt)} in doubt` : "In doubt"}: it gave no result, and may have taken
                  effect.
                </p>
              )}
            </div>
          );
        }}
      </FirstFew>
    </Panel>
  );
}
