import { Merge } from "lucide-react";
import { at } from "../../model/json";
import type { StepKind } from "../StepKind";
import { nextAndCatches } from "../ways";
import type { fields } from "./fields";

export const join: StepKind<typeof fields> = {
  label: "Join",
  help: "Goes on once, when the branches of its fork arrive.",
  icon: Merge,
  family: "logic",
  rank: 110,
  blank: {},
  summary: (step) => (at(step, "wait") === "any" ? "Join: the first branch" : "Join: all branches"),
  ways: nextAndCatches,
  variables: () => [],
  shape: {},
  keepsInput: false,
};
