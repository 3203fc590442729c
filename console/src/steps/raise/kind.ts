import { Megaphone } from "lucide-react";
import { at, shownField } from "../../model/json";
import type { StepKind } from "../StepKind";
import { nextAndCatches } from "../ways";
import type { fields } from "./fields";

export const raise: StepKind<typeof fields> = {
  label: "Raise an error",
  help: "Offers an error code to the scopes around, and goes on.",
  icon: Megaphone,
  family: "logic",
  rank: 116,
  blank: {},
  summary: (step) => (at(step, "error") === undefined ? "" : `Raise ${shownField(step, "error")}`),
  ways: nextAndCatches,
  variables: () => [],
  shape: {},
  keepsInput: false,
};
