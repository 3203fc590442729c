import { Table2 } from "lucide-react";
import { columnsOf } from "../../model/columns";
import { at, itemsOf } from "../../model/json";
import { count } from "../../ui/format";
import type { StepKind } from "../StepKind";
import { nextAndCatches } from "../ways";
import type { fields } from "./fields";

export const decide: StepKind<typeof fields> = {
  label: "Decision table",
  help: "Looks a result up in a table of rules.",
  icon: Table2,
  family: "logic",
  rank: 95,
  blank: { inputs: { input: "" }, rules: [{ then: { output: null } }] },
  summary: (step) => `Table of ${count(itemsOf(at(step, "rules")).length, "rule")}`,
  ways: nextAndCatches,
  variables: (step) => (at(step, "result") === undefined ? (columnsOf(step)?.outputs ?? []) : []),
  shape: { members: { "/inputs": "entry", "/rules": "rule", "/priorities": "ranking" }, groups: ["/otherwise"] },
  keepsInput: false,
};
