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
} from "../model/flow";
import { at, fieldsOf, shownField, type Json } from "../model/json";
import { STEP_KINDS } from "../steps/kinds";
import type { StepType } from "../steps/schema";

const WIDTH = 224;
const OUTLET_WIDTH = 104;
const HEAD_HEIGHT = 54;
const FOOT_HEIGHT = 28;

export interface CardOutlet {
  id: string;
  kind: Outlet["kind"];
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
      kind: outlet.kind,
      label: outlet.kind === "catch" ? catchLabelOf(outlet.detail) : outlet.label,
      targets: outlet.targets,
      cause: outlet.kind === "catch" ? causeOf(outlet.detail) : undefined,
      beside: at(outlet.detail, "interrupt") === false,
    }));
    const triggers = fieldsOf(flow.triggers).map(([name, trigger]) => shownField(trigger, "event", "cron") || name);
    return {
      id,
      type: id === START ? "start" : typeOf(step),
      title: id === START ? "Start" : shownField(step, "name") || id,
      summary: id === START ? triggers.join(", ") || "When asked to" : summaryOf(step),
      outlets,
      width: Math.max(WIDTH, outlets.length * OUTLET_WIDTH),
      height: HEAD_HEIGHT + (outlets.length > 1 ? FOOT_HEIGHT : 0),
    };
  });
}

function summaryOf(step: Json | undefined): string {
  const type = typeOf(step);
  return type ? STEP_KINDS[type].summary(step) || STEP_KINDS[type].label : "No type";
}

function catchLabelOf(handler: Json | undefined): string {
  return at(handler, "error") === "*"
    ? "any error"
    : shownField(handler, "error", "event", "after", "at", "every") || causeOf(handler);
}
