import { at, namesOf, type Json, type Path } from "../model/json";

/** A way out of a step. */
export interface Way {
  /** Unique in its step, such as `next`, `case:0` or `catch:late`. */
  id: string;
  /** One of the kind `many` leads to a list of steps, and takes them all. */
  kind: "one" | "many" | "catch";
  label: string;
  /** Where the step names its target, or the list of them. */
  path: Path;
}

export function next(label = "done"): Way {
  return { id: "next", kind: "one", label, path: ["next"] };
}

export function nextAndCatches(step: Json | undefined, label?: string): Way[] {
  const catches = namesOf(at(step, "catch")).map((name): Way => ({
    id: `catch:${name}`,
    kind: "catch",
    label: name,
    path: ["catch", name, "next"],
  }));
  return [next(label), ...catches];
}
