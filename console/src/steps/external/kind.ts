import { UserRound } from "lucide-react";
import { at, itemsOf, namesOf, show, shownField, type Json } from "../../model/json";
import type { StepKind } from "../StepKind";
import { nextAndCatches } from "../ways";
import type { fields } from "./fields";

const groupsOf = (step: Json | undefined) => itemsOf(at(step, "candidates")).map(show).join(", ");

export const external: StepKind<typeof fields> = {
  label: "Person or worker",
  help: "Waits for a person or, given a topic, for a worker program.",
  icon: UserRound,
  family: "work",
  rank: 20,
  blank: {},
  summary: (step) =>
    at(step, "topic") === undefined
      ? shownField(step, "assignee") || groupsOf(step) || "A person"
      : `Worker: ${shownField(step, "topic")}`,
  ways: nextAndCatches,
  variables: (step) => namesOf(at(step, "form", "properties")),
  shape: { members: { "/form/properties": "question" }, groups: ["/form"] },
  keepsInput: true,
};
