import { Signpost } from "lucide-react";
import { at, itemsOf } from "../../model/json";
import type { StepKind } from "../StepKind";
import { conditionLabel, OTHERWISE } from "../ways";
import type { fields } from "./fields";

export const choice: StepKind<typeof fields> = {
  label: "Choice",
  help: "Takes the first case that is true.",
  icon: Signpost,
  family: "logic",
  rank: 90,
  blank: { cases: [{}] },
  summary: () => "",
  ways: (step) => [
    ...itemsOf(at(step, "cases")).map((each, i) => ({
      id: `case:${i}`,
      kind: "one" as const,
      label: conditionLabel(each) || "case",
      path: ["cases", String(i), "next"],
    })),
    OTHERWISE,
  ],
  variables: () => [],
  shape: { members: { "/cases": "case" }, links: ["/default"] },
  keepsInput: false,
};
