import type { ReactElement } from "react";
import type { Kind } from "../diagram/kinds";
import type { Json, JsonObject } from "../model/json";
import type { Shape } from "../model/parts";
import type { Way } from "./ways";

/** All that the console knows of one type of step. A draft's step may lack any field. */
export interface StepKind<Fields extends ReactElement> extends Kind {
  /** The palette lists the types from the lowest rank to the highest. */
  rank: number;
  /** The fields that a new step starts with. */
  blank: JsonObject;
  /** The second line of its card. If it is empty, the label is shown. */
  summary: (step: Json | undefined) => string;
  ways: (step: Json | undefined) => Way[];
  /** The variables that it names, other than in `result`. */
  variables: (step: Json | undefined) => string[];
  /** Its own maps, lists, links to steps and groups of fields, so that edits of them can be merged. */
  shape: Pick<Shape, "members" | "links" | "groups">;
  /** While it waits, it keeps an input that an operator can have computed again. */
  keepsInput: boolean;
  /** Never set. Naming the type of `fields.tsx` makes the compiler require that file, which only the builder loads. */
  fields?: Fields;
}
