import { STEP_KINDS, STEP_TYPES } from "../steps/kinds";
import { allowsCatch, allowsUndo, type StepType } from "../steps/schema";
import { catches, next, nextAndCatches, UNDO, type Way } from "../steps/ways";
import { at, fieldsOf, textOf, type Json, type JsonObject, type Path } from "./json";
import { scopeOf, splitPath, stepOf, stepPath, stepsIn, type PlacedStep } from "./nesting";

/** A flow file's content. A draft may lack any field, so it is read as plain JSON. */
export type FlowJson = JsonObject;

export const CATCH_CAUSES = ["time", "event", "condition", "error", "failed"] as const;
export type CatchCause = (typeof CATCH_CAUSES)[number];
export const TRIGGER_TYPES = ["event", "cron", "every", "at"] as const;
export type TriggerKind = (typeof TRIGGER_TYPES)[number];

/** Stands for the flow's start, triggers and catches, on the canvas and in `layout`. No step can have this id. */
export const START = "$start";

/** An instance's waits and history have these in the place of a step, for the flow's own catches and for its undoing. */
export const FLOW_STEP = "(flow)";
export const CANCEL_STEP = "(cancel)";

export function isOfFlow(step: string): boolean {
  return step === FLOW_STEP || step === CANCEL_STEP;
}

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
export function ownerOf(path: Path): string | undefined {
  return splitPath(path).ids.at(-1) ?? (["start", "triggers", "catch"].includes(path[0] ?? "") ? START : undefined);
}

export function isValidId(text: string): boolean {
  return /^[\p{L}\p{Nd}_-][\p{L}\p{M}\p{Nd}_-]*$/u.test(text);
}

/** The path of what has a card's ways: a step, or for the start the flow itself. */
export function cardPath(flow: FlowJson, id: string): Path {
  return id === START ? [] : stepPath(flow, id);
}

export function typeOf(step: Json | undefined): StepType | undefined {
  return STEP_TYPES.find((type) => type === at(step, "type"));
}

export function kindOf(step: Json | undefined) {
  const type = typeOf(step);
  return type && STEP_KINDS[type];
}

export function causeOf(handler: Json | undefined): CatchCause {
  const has = (name: string) => at(handler, name) !== undefined;
  return (["error", "failed", "event"] as const).find(has) ?? (has("when") ? "condition" : "time");
}

export function triggerKindOf(trigger: Json | undefined): TriggerKind {
  return TRIGGER_TYPES.find((name) => at(trigger, name) !== undefined) ?? "event";
}

/** The flow takes the catches of a scope. */
export function catcherOf(flow: FlowJson, id: string): StepType | undefined {
  return id === START ? "scope" : typeOf(stepOf(flow, id));
}

export function causesAllowedOn(type: StepType | undefined): CatchCause[] {
  return CATCH_CAUSES.filter((cause) =>
    cause === "time" ? allowsCatch(type, "reminder") || allowsCatch(type, "deadline") : allowsCatch(type, cause),
  );
}

const undone = new WeakMap<FlowJson, Map<Json | undefined, PlacedStep[]>>();

/** The steps that name this one as their `undo`. */
export function undoneBy(flow: FlowJson, id: string): string[] {
  const byUndo = undone.get(flow) ?? new Map<Json | undefined, PlacedStep[]>();
  if (!undone.has(flow)) {
    for (const placed of stepsIn(flow)) {
      const undo = at(placed.step, "undo");
      if (undo !== undefined) byUndo.set(undo, [...(byUndo.get(undo) ?? []), placed]);
    }
    undone.set(flow, byUndo);
  }
  return byUndo.get(id)?.map((placed) => placed.id) ?? [];
}

export function outletsOf(flow: FlowJson, id: string): Outlet[] {
  return (id === START ? waysFromStart(flow) : waysFrom(flow, id)).map((way) => {
    const path = [...cardPath(flow, id), ...way.path];
    const target = at(flow, ...path);
    return {
      ...way,
      path,
      targets: (Array.isArray(target) ? target : [target]).flatMap((item) => textOf(item) ?? []),
      detail: way.path.length > 1 ? at(flow, ...path.slice(0, -1)) : undefined,
    };
  });
}

function waysFromStart(flow: FlowJson): Way[] {
  const own = fieldsOf(flow.triggers).filter(([, trigger]) => at(trigger, "start") !== undefined);
  return [
    { ...next("start"), path: ["start"] },
    ...own.map(([name, trigger]): Way => ({
      id: `trigger:${name}`,
      kind: "one",
      label: textOf(at(trigger, "name")) ?? name,
      path: ["triggers", name, "start"],
    })),
    ...catches(flow),
  ];
}

/** A step that takes another back leads nowhere, and is not taken back itself. */
function waysFrom(flow: FlowJson, id: string): Way[] {
  const step = stepOf(flow, id);
  const ways = kindOf(step)?.ways(step) ?? nextAndCatches(step);
  const isUndoer = undoneBy(flow, id).length > 0;
  return [...ways, UNDO].filter((way) => {
    if (at(step, ...way.path) !== undefined) return true;
    return way === UNDO ? !isUndoer && allowsUndo(typeOf(step)) : !isUndoer || way.id !== "next";
  });
}

/** Whether the field at the path may name that step. */
export function mayName(flow: FlowJson, path: Path, target: string): boolean {
  const { ids, rest } = splitPath(path);
  const [isInside, isBeside] = [ids.at(-1), ids.at(-2)].map((scope) => scopeOf(flow, target) === scope);
  if (rest[0] === "of") return target !== ids.at(-1);
  if (rest[0] === "undo" && target === ids.at(-1)) return false;
  return (rest[0] === "start" ? isInside : rest[0] === "catch" ? isInside === true || isBeside : isBeside) === true;
}

export function positionOf(flow: FlowJson, id: string): Point | undefined {
  const [x, y] = ["x", "y"].map((axis) => Number(at(flow, "layout", id, axis)));
  return x === undefined || y === undefined || Number.isNaN(x + y) ? undefined : { x, y };
}

/** The names that the flow itself gives to variables, for completion. */
export function variableNames(flow: FlowJson): string[] {
  const names = [flow, ...stepsIn(flow).map(({ step }) => step)].flatMap((step) => [
    ...(kindOf(step)?.variables(step) ?? []),
    ...(at(step, "undo") === undefined ? [] : ["undoing"]),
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
