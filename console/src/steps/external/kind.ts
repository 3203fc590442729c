import { UserRound } from "lucide-react";
import { at, shownField } from "../../model/json";
import type { StepKind } from "../StepKind";
import { nextAndCatches } from "../ways";
import type { fields } from "./fields";

export const external: StepKind<typeof fields> = {
  label: "Person or worker",
  help: "Waits for a person or, given a topic, for a worker program.",
  icon: UserRound,
  family: "work",
  rank: 20,
  blank: {},
  summary: (step) =>
    at(step, "topic") === undefined
      ? shownField(step, "assignee") || "A person"
      : `Worker: ${shownField(step, "topic")}`,
  ways: nextAndCatches,
  variables: () => [],
  shape: {},
  keepsInput: true,
};
