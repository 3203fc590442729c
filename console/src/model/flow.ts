import { at, fieldsOf, itemsOf, namesOf, textOf, type Json, type JsonObject, type Path } from "./json";

/** A flow file's content. A draft may lack any field, so it is read as plain JSON. */
export type FlowJson = JsonObject;

export const STEP_TYPES = [
  "task",
  "external",
  "http",
  "call",
  "timer",
  "receive",
  "emit",
  "set",
  "choice",
  "fork",
  "join",
  "end",
] as const;

export type StepType = (typeof STEP_TYPES)[number];
export const CATCH_CAUSES = ["time", "event", "error", "failed"] as const;
export type CatchCause = (typeof CATCH_CAUSES)[number];
export type TriggerKind = "event" | "cron";

/** Stands for the flow's start and triggers, on the canvas and in `layout`. No step can have this id. */
export const START = "$start";

export interface Point {
  x: number;
  y: number;
}

/** A way out of a step. `id` is `next`, `default`, `branches`, `case:N` or `catch:ID`. */
export interface Outlet {
  id: string;
  kind: "next" | "default" | "branches" | "case" | "catch";
  /** Where the flow names its target, or the list of them. */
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

export function causeOf(handler: Json | undefined): CatchCause {
  return (["error", "failed", "event"] as const).find((name) => at(handler, name) !== undefined) ?? "time";
}

export function triggerKindOf(trigger: Json | undefined): TriggerKind {
  return at(trigger, "cron") === undefined ? "event" : "cron";
}

export function causesAllowedOn(type: StepType | undefined): CatchCause[] {
  switch (type) {
    case "external":
      return ["time", "event", "error", "failed"];
    case "call":
      return ["time", "event", "error"];
    case "timer":
    case "receive":
      return ["time", "event"];
    case "task":
    case "http":
      return ["time", "error", "failed"];
    default:
      return [];
  }
}

export function outletsOf(flow: FlowJson, id: string): Outlet[] {
  const base = id === START ? [] : ["steps", id];
  const outlet = (outletId: string, kind: Outlet["kind"], ...inner: Path): Outlet => {
    const target = at(flow, ...base, ...inner);
    return {
      id: outletId,
      kind,
      path: [...base, ...inner],
      targets: (Array.isArray(target) ? target : [target]).flatMap((item) => textOf(item) ?? []),
      detail: inner.length > 1 ? at(flow, ...base, ...inner.slice(0, -1)) : undefined,
    };
  };
  if (id === START) return [outlet("next", "next", "start")];
  const step = stepOf(flow, id);
  switch (typeOf(step)) {
    case "end":
      return [];
    case "fork":
      return [outlet("branches", "branches", "branches")];
    case "choice":
      return [
        ...itemsOf(at(step, "cases")).map((_, i) => outlet(`case:${i}`, "case", "cases", String(i), "next")),
        outlet("default", "default", "default"),
      ];
    default:
      return [
        outlet("next", "next", "next"),
        ...namesOf(at(step, "catch")).map((name) => outlet(`catch:${name}`, "catch", "catch", name, "next")),
      ];
  }
}

export function positionOf(flow: FlowJson, id: string): Point | undefined {
  const [x, y] = ["x", "y"].map((axis) => Number(at(flow, "layout", id, axis)));
  return x === undefined || y === undefined || Number.isNaN(x + y) ? undefined : { x, y };
}

/** The names that the flow itself gives to variables, for completion. */
export function variableNames(flow: FlowJson): string[] {
  const names = fieldsOf(flow.steps).flatMap(([, step]) => [
    ...namesOf(at(step, "set")),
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
