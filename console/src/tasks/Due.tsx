import { Badge } from "../ui/Badge";
import { Time, useNow } from "../ui/Time";

export function Due({ at }: { at: string }) {
  const isOver = Date.parse(at) <= useNow();
  return (
    <span className="actions">
      <Time value={at} />
      {isOver && <Badge tone="bad">Overdue</Badge>}
    </span>
  );
}
