import { CircleStop } from "lucide-react";
import { at, shownField } from "../../model/json";
import type { StepKind } from "../StepKind";
import type { fields } from "./fields";

export const end: StepKind<typeof fields> = {
  label: "End",
  help: "Ends this path.",
  icon: CircleStop,
  family: "edge",
  rank: 120,
  blank: {},
  summary: (step) => (at(step, "error") === undefined ? "End" : `Fail: ${shownField(step, "error")}`),
  ways: () => [],
  variables: () => [],
  shape: {},
  keepsInput: false,
};
