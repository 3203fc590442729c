import type { Markings } from "../diagram/graph";
import { ownerOf } from "../model/flow";
import { count } from "../ui/format";
import type { PlacedProblem } from "./forms/scope";

export function problemMarkings(problems: PlacedProblem[]): Markings {
  return {
    step(id) {
      const messages = problems.filter((problem) => ownerOf(problem.path) === id).map(({ message }) => message);
      return messages.length === 0
        ? {}
        : {
            look: "faulty",
            tags: [{ tone: "bad", text: count(messages.length, "problem"), meaning: messages.join("\n") }],
          };
    },
  };
}
