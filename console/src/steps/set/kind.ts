import { Variable } from "lucide-react";
import { at, namesOf } from "../../model/json";
import type { StepKind } from "../StepKind";
import { nextAndCatches } from "../ways";
import type { fields } from "./fields";

export const set: StepKind<typeof fields> = {
  label: "Set variables",
  help: "Computes and removes variables.",
  icon: Variable,
  family: "logic",
  rank: 80,
  blank: {},
  summary: (step) => namesOf(at(step, "set")).join(", "),
  ways: nextAndCatches,
  variables: (step) => namesOf(at(step, "set")),
  shape: { members: { "/set": "entry", "/unset": "name" } },
  keepsInput: false,
};
