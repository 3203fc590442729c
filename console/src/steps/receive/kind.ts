import { Inbox } from "lucide-react";
import { shownField } from "../../model/json";
import type { StepKind } from "../StepKind";
import { nextAndCatches } from "../ways";
import type { fields } from "./fields";

export const receive: StepKind<typeof fields> = {
  label: "Wait for event",
  help: "Waits until an event arrives.",
  icon: Inbox,
  family: "wait",
  rank: 60,
  blank: {},
  summary: (step) => shownField(step, "event"),
  ways: (step) => nextAndCatches(step, "received"),
  variables: () => [],
  shape: {},
  keepsInput: false,
};
