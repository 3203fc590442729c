import { Hourglass } from "lucide-react";
import type { StepKind } from "../StepKind";
import { catches } from "../ways";
import type { fields } from "./fields";

export const wait: StepKind<typeof fields> = {
  label: "First of several",
  help: "Waits for the first of several events, times and conditions.",
  icon: Hourglass,
  family: "wait",
  rank: 65,
  blank: {},
  summary: () => "",
  ways: catches,
  variables: () => [],
  shape: {},
  keepsInput: false,
};
