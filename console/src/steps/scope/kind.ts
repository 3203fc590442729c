import { SquareDashed } from "lucide-react";
import { at, namesOf, shownField } from "../../model/json";
import type { StepKind } from "../StepKind";
import { nextAndCatches } from "../ways";
import type { fields } from "./fields";

export const scope: StepKind<typeof fields> = {
  label: "Scope",
  help: "Holds steps that share catches, variables or a loop.",
  icon: SquareDashed,
  family: "logic",
  rank: 112,
  blank: {},
  summary: (step) =>
    at(step, "forEach") === undefined ? "" : `For each of ${shownField(step, "forEach").replace(/^=\s*/, "")}`,
  ways: (step) => [{ id: "start", kind: "start", label: "start", path: ["start"] }, ...nextAndCatches(step)],
  variables: (step) => [
    ...namesOf(at(step, "with")),
    ...(at(step, "forEach") === undefined ? [] : [shownField(step, "as") || "item"]),
  ],
  shape: { members: { "/steps": "step", "/with": "entry" }, links: ["/start"] },
  keepsInput: false,
};
