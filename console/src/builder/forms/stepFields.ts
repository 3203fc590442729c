import type { ReactElement } from "react";
import type { StepType } from "../../steps/schema";

// Gathered here and not by the registry, so that only the builder loads the forms.
const FIELDS = import.meta.glob<ReactElement>("../../steps/*/fields.tsx", { eager: true, import: "fields" });

export function fieldsFor(type: StepType): ReactElement | undefined {
  return FIELDS[`../../steps/${type}/fields.tsx`];
}
