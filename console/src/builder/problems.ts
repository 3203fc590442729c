import type { Markings } from "../diagram/graph";
import { START } from "../model/flow";
import { count } from "../ui/format";
import type { PlacedProblem } from "./forms/scope";

/** The card that a problem is marked on. */
export function ownerOf({ path: [first, second] }: PlacedProblem): string | undefined {
  return first === "steps" ? second : first === "triggers" || first === "start" ? START : undefined;
}

export function problemMarkings(problems: PlacedProblem[]): Markings {
  return {
    step(id) {
      const messages = problems.filter((problem) => ownerOf(problem) === id).map(({ message }) => message);
      return messages.length === 0
        ? {}
        : {
            look: "faulty",
            tags: [{ tone: "bad", text: count(messages.length, "problem"), meaning: messages.join("\n") }],
          };
    },
  };
}
