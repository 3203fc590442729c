import { at, namesOf, shownField, type Json, type Path } from "../model/json";

/** A way out of a step. */
export interface Way {
  /** Unique in its step, such as `next`, `case:0` or `catch:late`. */
  id: string;
  /** One of the kind `many` leads to a list of steps, and takes them all. A `start` leads into its scope. */
  kind: "one" | "many" | "catch" | "start" | "undo";
  label: string;
  /** Where the step names its target, or the list of them. */
  path: Path;
}

export const OTHERWISE: Way = { id: "default", kind: "one", label: "otherwise", path: ["default"] };
export const UNDO: Way = { id: "undo", kind: "undo", label: "undo", path: ["undo"] };

export function next(label = "done"): Way {
  return { id: "next", kind: "one", label, path: ["next"] };
}

export function catches(holder: Json | undefined): Way[] {
  return namesOf(at(holder, "catch")).map((name) => ({
    id: `catch:${name}`,
    kind: "catch",
    label: name,
    path: ["catch", name, "next"],
  }));
}

export function nextAndCatches(step: Json | undefined, label?: string): Way[] {
  return [next(label), ...catches(step)];
}

/** Of a case or a branch. */
export function conditionLabel(way: Json | undefined): string {
  return shownField(way, "name", "when").replace(/^=\s*/, "");
}
