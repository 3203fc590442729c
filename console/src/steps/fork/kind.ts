import { GitFork } from "lucide-react";
import { at, isObject, itemsOf, type Json } from "../../model/json";
import type { StepKind } from "../StepKind";
import { conditionLabel, OTHERWISE, type Way } from "../ways";
import type { fields } from "./fields";

/** It could never run beside a branch without a condition. */
export function offersDefault(step: Json | undefined): boolean {
  const branches = itemsOf(at(step, "branches"));
  return at(step, "default") !== undefined || (branches.length > 0 && branches.every(isObject));
}

export const fork: StepKind<typeof fields> = {
  label: "Fork",
  help: "Runs branches side by side.",
  icon: GitFork,
  family: "logic",
  rank: 100,
  blank: {},
  summary: (step) => `Fork: ${itemsOf(at(step, "branches")).length} side by side`,
  ways: (step) => {
    const conditional = itemsOf(at(step, "branches")).flatMap((branch, i): Way[] =>
      isObject(branch)
        ? [
            {
              id: `branch:${i}`,
              kind: "one",
              label: conditionLabel(branch) || "branch",
              path: ["branches", String(i), "next"],
            },
          ]
        : [],
    );
    const hasDefault = offersDefault(step);
    return [
      { id: "branches", kind: "many", label: "always", path: ["branches"] },
      ...conditional,
      ...(hasDefault ? [OTHERWISE] : []),
    ];
  },
  variables: () => [],
  shape: { members: { "/branches": "branch" }, links: ["/join", "/default"] },
  keepsInput: false,
};
