import { causeOf, outletsOf, mayName, START, typeOf, undoneBy } from "../model/flow";
import type { CatchCause, FlowJson, Outlet } from "../model/flow";
import { at, fieldsOf, shownField, type Json } from "../model/json";
import { scopeOf, stepIds, stepOf } from "../model/nesting";
import { STEP_KINDS } from "../steps/kinds";
import type { StepType } from "../steps/schema";
import { conditionLabel } from "../steps/ways";

const WIDTH = 224;
const OUTLET_WIDTH = 104;
export const HEAD_HEIGHT = 54;
const LABELS_HEIGHT = 28;
const EMPTY_FRAME = { width: 272, height: 104 };

/** A way leaves at the foot, or from the head of a frame into it. An undo leaves to the right. */
export type Side = "foot" | "head" | "right";

export interface CardOutlet {
  id: string;
  kind: Outlet["kind"];
  side: Side;
  label: string;
  targets: string[];
  /** Those of them that are on the wrong side of a frame. */
  astray: string[];
  cause?: CatchCause;
  /** The step goes on beside this way. */
  beside: boolean;
}

/** All that is drawn of a step, or of the start. A frame's size is the least that it can have. */
export interface Card {
  id: string;
  type?: StepType | "start";
  /** The one that it is in. */
  scope?: string;
  /** It is a scope that shows its steps. */
  isFrame: boolean;
  /** It takes another step back. */
  isUndoer: boolean;
  title: string;
  summary: string;
  outlets: CardOutlet[];
  width: number;
  height: number;
}

export function cardsOf(flow: FlowJson): Card[] {
  return [START, ...stepIds(flow)].map((id) => {
    const step = stepOf(flow, id);
    const type = id === START ? "start" : typeOf(step);
    return sized({
      id,
      type,
      scope: scopeOf(flow, id),
      isFrame: type === "scope" || at(step, "steps") !== undefined,
      isUndoer: undoneBy(flow, id).length > 0,
      title: id === START ? "Start" : shownField(step, "name") || id,
      summary: id === START ? triggersOf(flow) || "When asked to" : summaryOf(step),
      outlets: outletsOf(flow, id).map((outlet) => cardOutletOf(flow, id, outlet)),
    });
  });
}

/** A frame as a card like any other. */
export function folded(frame: Card): Card {
  return sized({ ...frame, isFrame: false, outlets: frame.outlets.filter(({ side }) => side !== "head") });
}

export function outletsOn({ outlets }: Pick<Card, "outlets">, side: Side): CardOutlet[] {
  return outlets.filter((outlet) => outlet.side === side);
}

/** One way out needs no label. */
export function labelsHeight(card: Pick<Card, "outlets">, side: Side): number {
  return outletsOn(card, side).length > 1 ? LABELS_HEIGHT : 0;
}

function sized(card: Omit<Card, "width" | "height">): Card {
  const least = card.isFrame ? EMPTY_FRAME : { width: WIDTH, height: 0 };
  const across = Math.max(outletsOn(card, "head").length, outletsOn(card, "foot").length);
  return {
    ...card,
    width: Math.max(least.width, across * OUTLET_WIDTH),
    height: HEAD_HEIGHT + labelsHeight(card, "head") + least.height + labelsHeight(card, "foot"),
  };
}

function cardOutletOf(flow: FlowJson, step: string, { id, kind, label, path, targets, detail }: Outlet): CardOutlet {
  const leadsIn = kind === "start" || (kind === "catch" && targets.some((target) => scopeOf(flow, target) === step));
  return {
    id,
    kind,
    side: kind === "undo" ? "right" : leadsIn ? "head" : "foot",
    label: kind === "catch" ? shownField(detail, "name") || catchLabelOf(detail) : label,
    targets,
    astray: targets.filter((target) => !mayName(flow, path, target)),
    cause: kind === "catch" ? causeOf(detail) : undefined,
    beside: at(detail, "interrupt") === false,
  };
}

function triggersOf(flow: FlowJson): string {
  return fieldsOf(flow.triggers)
    .map(([name, trigger]) =>
      at(trigger, "every") === undefined
        ? shownField(trigger, "name", "event", "cron", "at") || name
        : `every ${shownField(trigger, "every")}`,
    )
    .join(", ");
}

function summaryOf(step: Json | undefined): string {
  const type = typeOf(step);
  return type ? STEP_KINDS[type].summary(step) || STEP_KINDS[type].label : "No type";
}

function catchLabelOf(handler: Json | undefined): string {
  return at(handler, "error") === "*"
    ? "any error"
    : shownField(handler, "error", "event", "after", "at", "every") || conditionLabel(handler) || causeOf(handler);
}
