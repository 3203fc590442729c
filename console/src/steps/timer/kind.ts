import { Clock } from "lucide-react";
import { shownField } from "../../model/json";
import type { StepKind } from "../StepKind";
import { nextAndCatches } from "../ways";
import type { fields } from "./fields";

export const timer: StepKind<typeof fields> = {
  label: "Wait",
  help: "Waits for some time, or until a date.",
  icon: Clock,
  family: "wait",
  rank: 50,
  blank: { after: "1h" },
  summary: (step) => shownField(step, "after", "at"),
  ways: nextAndCatches,
  variables: () => [],
  shape: {},
  keepsInput: false,
};
