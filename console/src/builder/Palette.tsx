import { CATCH_KINDS, TRIGGER_KINDS, type Kind } from "../diagram/kinds";
import { CATCH_CAUSES } from "../model/flow";
import { STEP_KINDS, STEP_TYPES } from "../steps/kinds";
import type { Part } from "./useEditor";

export const PART_MEDIA_TYPE = "application/x-sluice-part";

const GROUPS: [string, [Kind, Part][]][] = [
  ["Steps", STEP_TYPES.map((step) => [STEP_KINDS[step], { step }])],
  ["Catches", CATCH_CAUSES.map((cause) => [CATCH_KINDS[cause], { catch: cause }])],
  ["Triggers", (["event", "cron"] as const).map((trigger) => [TRIGGER_KINDS[trigger], { trigger }])],
];

export function Palette({ onAdd }: { onAdd: (part: Part) => void }) {
  return (
    <section className="palette" aria-label="Palette">
      {GROUPS.map(([title, parts]) => (
        <div key={title}>
          <h2>{title}</h2>
          {parts.map(([{ label, help, icon: Icon, family }, part]) => (
            <button
              key={label}
              title={help}
              draggable
              onDragStart={(event) => event.dataTransfer.setData(PART_MEDIA_TYPE, JSON.stringify(part))}
              onClick={() => onAdd(part)}
            >
              <span className={`glyph ${family}`}>
                <Icon />
              </span>
              {label}
            </button>
          ))}
        </div>
      ))}
    </section>
  );
}
