import type { Instance } from "../api/types";
import { Badge, StateBadge } from "../ui/Badge";

/** An instance's state, and whatever keeps it from going on. */
export function Standing({ instance: { state, hasIncident, heldAt } }: { instance: Instance }) {
  return (
    <span className="actions">
      <StateBadge state={state} />
      {heldAt.length > 0 && state !== "paused" && <Badge tone="warn">Held</Badge>}
      {hasIncident && <Badge tone="bad">Incident</Badge>}
    </span>
  );
}

export function placesOf({ waits, heldAt }: Instance): string {
  return [...new Set([...waits.map(({ step }) => step), ...heldAt])].join(", ");
}
