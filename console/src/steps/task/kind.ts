import { Code } from "lucide-react";
import { shownField } from "../../model/json";
import type { StepKind } from "../StepKind";
import { nextAndCatches } from "../ways";
import type { fields } from "./fields";

export const task: StepKind<typeof fields> = {
  label: "Run code",
  help: "Runs a Java handler.",
  icon: Code,
  family: "work",
  rank: 10,
  blank: {},
  summary: (step) => shownField(step, "handler"),
  ways: nextAndCatches,
  variables: () => [],
  shape: {},
  keepsInput: true,
};
