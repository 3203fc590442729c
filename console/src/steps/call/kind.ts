import { Workflow } from "lucide-react";
import { shownField } from "../../model/json";
import type { StepKind } from "../StepKind";
import { nextAndCatches } from "../ways";
import type { fields } from "./fields";

export const call: StepKind<typeof fields> = {
  label: "Call a flow",
  help: "Runs another flow, once or for each item.",
  icon: Workflow,
  family: "work",
  rank: 40,
  blank: {},
  summary: (step) => shownField(step, "flow"),
  ways: nextAndCatches,
  variables: () => [],
  shape: {},
  keepsInput: false,
};
