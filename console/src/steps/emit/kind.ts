import { Send } from "lucide-react";
import { at, shownField } from "../../model/json";
import type { StepKind } from "../StepKind";
import { nextAndCatches } from "../ways";
import type { fields } from "./fields";

export const emit: StepKind<typeof fields> = {
  label: "Send event",
  help: "Sends an event to other flows and to sinks.",
  icon: Send,
  family: "wait",
  rank: 70,
  blank: {},
  summary: (step) => (at(step, "broadcast") === true ? "To all: " : "") + shownField(step, "event"),
  ways: nextAndCatches,
  variables: () => [],
  shape: {},
  keepsInput: false,
};
