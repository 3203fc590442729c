import { STEP_KINDS, STEP_TYPES } from "../steps/kinds";
import { allowsCatch, type StepType } from "../steps/schema";
import { next, nextAndCatches, type Way } from "../steps/ways";
import { at, fieldsOf, namesOf, textOf, type Json, type JsonObject, type Path } from "./json";

/** A flow file's content. A draft may lack any field, so it is read as plain JSON. */
export type FlowJson = JsonObject;

export const CATCH_CAUSES = ["time", "event", "error", "failed"] as const;
export type CatchCause = (typeof CATCH_CAUSES)[number];
export type TriggerKind = "event" | "cron";

/** Stands for the flow's start and triggers, on the canvas and in `layout`. No step can have this id. */
export const START = "$start";

export interface Point {
  x: number;
  y: number;
}

/** A way out of a step, and where it leads. */
export interface Outlet extends Way {
  /** From the root of the flow. */
  path: Path;
  targets: string[];
  /** The case or the catch. */
  detail?: Json;
}

/** The step, or the start, on whose card something at this path is marked. */
export function ownerOf([first, second]: Path): string | undefined {
  return first === "steps" ? second : first === "triggers" || first === "start" ? START : undefined;
}

export function isValidId(text: string): boolean {
  return /^[\p{L}\p{Nd}_-][\p{L}\p{M}\p{Nd}_-]*$/u.test(text);
}

export function stepIds(flow: FlowJson): string[] {
  return namesOf(flow.steps);
}

export function stepOf(flow: FlowJson, id: string): Json | undefined {
  return at(flow, "steps", id);
}

export function typeOf(step: Json | undefined): StepType | undefined {
  return STEP_TYPES.find((type) => type === at(step, "type"));
}

export function kindOf(step: Json | undefined) {
  const type = typeOf(step);
  return type && STEP_KINDS[type];
}

export function causeOf(handler: Json | undefined): CatchCause {
  return (["error", "failed", "event"] as const).find((name) => at(handler, name) !== undefined) ?? "time";
}

export function triggerKindOf(trigger: Json | undefined): TriggerKind {
  return at(trigger, "cron") === undefined ? "event" : "cron";
}

export function causesAllowedOn(type: StepType | undefined): CatchCause[] {
  return CATCH_CAUSES.filter((cause) =>
    cause === "time" ? allowsCatch(type, "reminder") || allowsCatch(type, "deadline") : allowsCatch(type, cause),
  );
}

export function outletsOf(flow: FlowJson, id: string): Outlet[] {
  const outlet = (way: Way, path: Path): Outlet => {
    const target = at(flow, ...path);
    return {
      ...way,
      path,
      targets: (Array.isArray(target) ? target : [target]).flatMap((item) => textOf(item) ?? []),
      detail: way.path.length > 1 ? at(flow, ...path.slice(0, -1)) : undefined,
    };
  };
  if (id === START) return [outlet(next(), ["start"])];
  const step = stepOf(flow, id);
  const ways = kindOf(step)?.ways(step) ?? nextAndCatches(step);
  return ways.map((way) => outlet(way, ["steps", id, ...way.path]));
}

export function positionOf(flow: FlowJson, id: string): Point | undefined {
  const [x, y] = ["x", "y"].map((axis) => Number(at(flow, "layout", id, axis)));
  return x === undefined || y === undefined || Number.isNaN(x + y) ? undefined : { x, y };
}

/** The names that the flow itself gives to variables, for completion. */
export function variableNames(flow: FlowJson): string[] {
  const names = fieldsOf(flow.steps).flatMap(([, step]) => [
    ...(kindOf(step)?.variables(step) ?? []),
    ...[step, ...fieldsOf(at(step, "catch")).map(([, handler]) => handler)].flatMap(
      (holder) => textOf(at(holder, "result")) ?? [],
    ),
  ]);
  return [...new Set(names)];
}

/** `wanted`, or else the first of `wanted-2`, `wanted-3`… that is free. */
export function freeId(wanted: string, taken: string[]): string {
  const stem = wanted.replace(/-\d+$/, "");
  let id = wanted;
  for (let number = 2; taken.includes(id); number++) id = `${stem}-${number}`;
  return id;
}

/** The same for a variable, in whose name a dash would read as a minus. */
export function freeName(wanted: string, taken: string[]): string {
  const stem = wanted.replace(/\d+$/, "");
  let name = wanted;
  for (let number = 2; taken.includes(name); number++) name = `${stem}${number}`;
  return name;
}
