import type { Markings } from "../diagram/graph";
import { ownerOf } from "../model/flow";
import { pathOf } from "../model/json";
import { followed, type Parts } from "../model/parts";
import { count } from "../ui/format";
import type { PlacedProblem } from "./forms/scope";

/** The server found them in the draft that was `seen`, where their parts may have had other names and places. */
export function placedIn(parts: Parts, found: { path: string; message: string }[], seen: Parts): PlacedProblem[] {
  return found.flatMap(({ path: pointer, message }) => {
    const path = followed(seen, pathOf(pointer), parts);
    return path ? { path, message } : [];
  });
}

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
