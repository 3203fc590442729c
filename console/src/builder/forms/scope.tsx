import { createContext, use, useState, type ReactNode } from "react";
import type { FlowJson } from "../../model/flow";
import { at, equal, isWithin, pointerOf, withValue, type Json, type Path } from "../../model/json";

export interface PlacedProblem {
  path: Path;
  message: string;
}

/** The draft as the forms see it. */
export interface Form {
  flow: FlowJson;
  problems: PlacedProblem[];
  change: (command: (flow: FlowJson) => FlowJson, group?: string) => void;
}

export const FormContext = createContext<Form>({ flow: {}, problems: [], change: () => undefined });
const PathContext = createContext<Path>([]);

/** The fields inside are those of this part of the flow. */
export function Scope({ path, children }: { path: Path; children: ReactNode }) {
  return <PathContext value={[...use(PathContext), ...path]}>{children}</PathContext>;
}

export function useField(...names: Path) {
  const form = use(FormContext);
  const path = [...use(PathContext), ...names];
  const within = form.problems.filter((problem) => isWithin(problem.path, path));
  return {
    form,
    path,
    value: at(form.flow, ...path),
    set: (value: Json | undefined) => form.change((flow) => withValue(flow, path, value), pointerOf(path)),
    problems: within.map(({ message }) => message),
    /** Those that belong to no field inside it. */
    ownProblems: within.filter((problem) => problem.path.length === path.length).map(({ message }) => message),
  };
}

/** Keeps text as it was typed, however unfinished, until the value is changed from elsewhere. */
export function useTyped<T>(value: Json | undefined, ofValue: (value: Json | undefined) => T) {
  const [typed, setTyped] = useState<{ state: T; value: Json | undefined }>();
  if (typed && !equal(typed.value, value)) setTyped(undefined);
  return [
    typed ? typed.state : ofValue(value),
    (state: T, meant: Json | undefined) => setTyped({ state, value: meant }),
  ] as const;
}
