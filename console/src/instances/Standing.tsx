import type { Instance, Wait } from "../api/types";
import { CANCEL_STEP, FLOW_STEP } from "../model/flow";
import { Badge, StateBadge } from "../ui/Badge";
import { number } from "../ui/format";

/** An instance's state, and whatever keeps it from going on. */
export function Standing({ instance: { state, hasIncident, heldAt, waits } }: { instance: Instance }) {
  return (
    <span className="actions">
      <StateBadge state={state} />
      {heldAt.length > 0 && state !== "paused" && <Badge tone="warn">Held</Badge>}
      {waits.some(({ type }) => type === "undo") && <Badge tone="warn">Undoing</Badge>}
      {hasIncident && <Badge tone="bad">Incident</Badge>}
    </span>
  );
}

export function stepName(step: string): string {
  return step === FLOW_STEP ? "The whole flow" : step === CANCEL_STEP ? "The cancellation" : step;
}

export function titleOf({ step, item, undoing }: Wait): string {
  if (typeof undoing === "string") return `Undoing ${undoing}`;
  return typeof item === "number" ? `Item ${number(item + 1)} of ${step}` : stepName(step);
}

/** The steps at which it waits, without the scopes around them. */
export function stepsAt({ waits, heldAt }: Instance): string[] {
  const outer = new Set(waits.map(({ scopeId }) => scopeId));
  const innermost = waits.filter(({ id, step }) => !outer.has(id) && step !== FLOW_STEP);
  return [...new Set([...innermost.map(({ step }) => step), ...heldAt])];
}

export function placesOf(instance: Instance): string {
  return stepsAt(instance).map(stepName).join(", ");
}
