import { Merge } from "lucide-react";
import { at, shownField } from "../../model/json";
import type { StepKind } from "../StepKind";
import { nextAndCatches } from "../ways";
import type { fields } from "./fields";

export const join: StepKind<typeof fields> = {
  label: "Join",
  help: "Goes on once, when the paths that it waits for arrive.",
  icon: Merge,
  family: "logic",
  rank: 110,
  blank: {},
  summary: (step) => {
    const [wait, paths] = [at(step, "wait"), shownField(step, "count")];
    if (wait === "possible") return "Join: all that can come";
    return wait === "any" ? "Join: the first branch" : `Join: ${paths ? `${paths} paths` : "all branches"}`;
  },
  ways: nextAndCatches,
  variables: () => [],
  shape: {},
  keepsInput: false,
};
