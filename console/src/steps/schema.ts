// The engine's rules for steps, from the schema that it publishes.
import schema from "../../../engine/src/main/resources/dev/sluice/flow.schema.json" with { type: "json" };

export const DEFINITIONS = schema.$defs;

type TypeNamedBy<Name> = Name extends `${infer Type}Step` ? Type : never;

export type StepType = TypeNamedBy<keyof typeof DEFINITIONS>;

/** A `reminder` is a time that lets the step go on, and a `deadline` one that interrupts it. A `signal` is an error that lets it go on. */
type Catch = "reminder" | "deadline" | "event" | "condition" | "error" | "signal" | "failed";

export function allowsCatch(type: StepType | undefined, kind: Catch): boolean {
  const definition = type && DEFINITIONS[`${type}Step`];
  return definition !== undefined && "x-catches" in definition && definition["x-catches"].includes(kind);
}

export function allowsUndo(type: StepType | undefined): boolean {
  return type !== undefined && "undo" in DEFINITIONS[`${type}Step`].properties;
}
