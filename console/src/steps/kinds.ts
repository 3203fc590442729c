import type { ReactElement } from "react";
import * as registry from "./registry";
import type { StepType } from "./schema";
import type { StepKind } from "./StepKind";

/** A type that the engine's schema has and the registry lacks does not compile. */
export const STEP_KINDS: Record<StepType, StepKind<ReactElement>> = registry;

export const STEP_TYPES = (Object.keys(STEP_KINDS) as StepType[]).sort(
  (one, other) => STEP_KINDS[one].rank - STEP_KINDS[other].rank,
);
