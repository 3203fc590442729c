import {
  causeOf,
  outletsOf,
  START,
  stepIds,
  stepOf,
  typeOf,
  type CatchCause,
  type FlowJson,
  type Outlet,
  type StepType,
} from "../model/flow";
import { at, fieldsOf, itemsOf, namesOf, show, type Json } from "../model/json";
import { STEP_KINDS } from "./kinds";

const WIDTH = 224;
const OUTLET_WIDTH = 104;
const HEAD_HEIGHT = 54;
const FOOT_HEIGHT = 28;

export interface CardOutlet {
  id: string;
  label: string;
  targets: string[];
  cause?: CatchCause;
  /** The step goes on beside this way. */
  beside: boolean;
}

/** All that is drawn of a step, or of the start. */
export interface Card {
  id: string;
  type?: StepType | "start";
  title: string;
  summary: string;
  outlets: CardOutlet[];
  width: number;
  height: number;
}

export function cardsOf(flow: FlowJson): Card[] {
  return [START, ...stepIds(flow)].map((id) => {
    const step = stepOf(flow, id);
    const outlets = outletsOf(flow, id).map((outlet) => ({
      id: outlet.id,
      label: labelOf(outlet, typeOf(step)),
      targets: outlet.targets,
      cause: outlet.kind === "catch" ? causeOf(outlet.detail) : undefined,
      beside: at(outlet.detail, "interrupt") === false,
    }));
    const triggers = fieldsOf(flow.triggers).map(([name, trigger]) => field(trigger, "event", "cron") || name);
    return {
      id,
      type: id === START ? "start" : typeOf(step),
      title: id === START ? "Start" : field(step, "name") || id,
      summary: id === START ? triggers.join(", ") || "When asked to" : summaryOf(step),
      outlets,
      width: Math.max(WIDTH, outlets.length * OUTLET_WIDTH),
      height: HEAD_HEIGHT + (outlets.length > 1 ? FOOT_HEIGHT : 0),
    };
  });
}

/** The first of the fields that is there, as text. */
function field(holder: Json | undefined, ...names: string[]): string {
  return show(names.map((name) => at(holder, name)).find((value) => value !== undefined));
}

function summaryOf(step: Json | undefined): string {
  const type = typeOf(step);
  switch (type) {
    case undefined:
      return "No type";
    case "external":
      return at(step, "topic") === undefined
        ? field(step, "assignee") || "A person"
        : `Worker: ${field(step, "topic")}`;
    case "set":
      return namesOf(at(step, "set")).join(", ") || STEP_KINDS.set.label;
    case "fork":
      return `Fork: ${itemsOf(at(step, "branches")).length} side by side`;
    case "join":
      return at(step, "wait") === "any" ? "Join: the first branch" : "Join: all branches";
    case "end":
      return at(step, "error") === undefined ? "End" : `Fail: ${field(step, "error")}`;
    default:
      return field(step, "handler", "url", "event", "flow", "after", "at") || STEP_KINDS[type].label;
  }
}

function labelOf({ kind, detail }: Outlet, type: StepType | undefined): string {
  switch (kind) {
    case "case":
      return field(detail, "name", "when").replace(/^=\s*/, "") || "case";
    case "catch":
      return at(detail, "error") === "*"
        ? "any error"
        : field(detail, "error", "event", "after", "at", "every") || causeOf(detail);
    case "default":
      return "otherwise";
    default:
      return type === "receive" ? "received" : "done";
  }
}
