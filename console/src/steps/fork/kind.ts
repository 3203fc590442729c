import { GitFork } from "lucide-react";
import { at, itemsOf } from "../../model/json";
import type { StepKind } from "../StepKind";
import type { fields } from "./fields";

export const fork: StepKind<typeof fields> = {
  label: "Fork",
  help: "Runs branches side by side, up to a join.",
  icon: GitFork,
  family: "logic",
  rank: 100,
  blank: {},
  summary: (step) => `Fork: ${itemsOf(at(step, "branches")).length} side by side`,
  ways: () => [{ id: "branches", kind: "many", label: "done", path: ["branches"] }],
  variables: () => [],
  shape: { members: { "/branches": "branch" }, links: ["/join"] },
  keepsInput: false,
};
