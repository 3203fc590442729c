import { Undo2 } from "lucide-react";
import { shownField } from "../../model/json";
import type { StepKind } from "../StepKind";
import { nextAndCatches } from "../ways";
import type { fields } from "./fields";

export const undo: StepKind<typeof fields> = {
  label: "Undo steps",
  help: "Takes back what has been done, latest first.",
  icon: Undo2,
  family: "logic",
  rank: 114,
  blank: {},
  summary: (step) => `Undo ${shownField(step, "of") || "all so far"}`,
  ways: nextAndCatches,
  variables: () => [],
  shape: { links: ["/of"] },
  keepsInput: false,
};
