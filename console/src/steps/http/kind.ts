import { Globe } from "lucide-react";
import { shownField } from "../../model/json";
import type { StepKind } from "../StepKind";
import { nextAndCatches } from "../ways";
import type { fields } from "./fields";

export const http: StepKind<typeof fields> = {
  label: "Web request",
  help: "Calls a host that the operator allows.",
  icon: Globe,
  family: "work",
  rank: 30,
  blank: {},
  summary: (step) => shownField(step, "url"),
  ways: nextAndCatches,
  variables: () => [],
  shape: { members: { "/headers": "entry", "/answerHeaders": "name" }, groups: ["/oauth"] },
  keepsInput: true,
};
