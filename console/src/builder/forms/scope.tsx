import { createContext, use, type ReactNode } from "react";
import type { FlowJson } from "../../model/flow";
import { at, isWithin, pointerOf, withValue, type Json, type Path } from "../../model/json";
import { addressOf, type Parts } from "../../model/parts";
import type { DraftSession } from "../session/DraftSession";
import type { UnreadText } from "../session/state";

export interface PlacedProblem {
  path: Path;
  message: string;
}

/** The draft as the forms see it. */
export interface Form {
  session: DraftSession;
  flow: FlowJson;
  parts: Parts;
  problems: PlacedProblem[];
  unread: UnreadText[];
}

export const FormContext = createContext<Form | undefined>(undefined);
const PathContext = createContext<Path>([]);

export function useForm(): Form {
  const form = use(FormContext);
  if (!form) throw new Error("A field must be in a form");
  return form;
}

/** The fields inside are those of this part of the flow. */
export function Scope({ path, children }: { path: Path; children: ReactNode }) {
  return <PathContext value={[...use(PathContext), ...path]}>{children}</PathContext>;
}

export function useField(...names: Path) {
  const form = useForm();
  const path = [...use(PathContext), ...names];
  const within = form.problems.filter((problem) => isWithin(problem.path, path));
  return {
    form,
    path,
    address: addressOf(form.parts, path),
    value: at(form.flow, ...path),
    set: (value: Json | undefined) => form.session.change((flow) => withValue(flow, path, value), pointerOf(path)),
    problems: within.map(({ message }) => message),
    /** Those that belong to no field inside it. */
    ownProblems: within.filter((problem) => problem.path.length === path.length).map(({ message }) => message),
  };
}
