import type { HistoryEvent, Wait } from "../api/types";
import { CANCEL_STEP, type FlowJson } from "../model/flow";
import { at, show, textOf } from "../model/json";
import { scopeOf, scopesAround, stepOf } from "../model/nesting";

/** From the most pressing. `covered` is left to the undo of a scope around it, and `kept` is asked for by nothing. */
const STATES = ["undoing", "awaited", "due", "kept", "covered", "undone"] as const;

export type UndoState = (typeof STATES)[number];

/** The visits of one step that stand alike. */
export interface Undoing {
  step: string;
  state: UndoState;
  visits: number;
  /** How many of them may or may not have taken effect. */
  inDoubt: number;
}

interface Visit {
  step: string;
  state: UndoState;
  isInDoubt: boolean;
}

const STATE_AFTER = new Map<string, UndoState>([
  ["undo.awaiting", "awaited"],
  ["step.undoable", "kept"],
  ["undo.started", "undoing"],
  ["step.undone", "undone"],
]);

/** What an instance has undone and has yet to, with the latest first. */
export function undoingsOf(flow: FlowJson, history: HistoryEvent[], waits: Wait[]): Undoing[] {
  const visits = visitsIn(history);
  const stepsThat = (has: (state: UndoState) => boolean) =>
    new Set(visits.filter(({ state }) => has(state)).map(({ step }) => step));
  const [recorded, begun] = [stepsThat(() => true), stepsThat((state) => state === "undoing" || state === "undone")];
  const underWay = new Set(waits.map(({ undoing }) => undoing));
  const asked = waits
    .filter(({ type, undoing }) => type === "undo" && !undoing)
    .map(({ step }) => targetOf(flow, step));

  function stateOf({ step, state }: Visit): UndoState {
    const around = scopesAround(flow, step);
    // A scope's undo begins only when no answer from inside it is awaited any more.
    const isAwaited = state === "awaited" && !around.some((scope) => begun.has(scope));
    // An undoing that was cut off is on record again.
    if (state === "undone" || isAwaited || (state === "undoing" && underWay.has(step))) return state;
    if (around.some((scope) => recorded.has(scope))) return "covered";
    return asked.some((target) => target === undefined || [step, ...around].includes(target)) ? "due" : "kept";
  }

  const groups = new Map<string, Undoing>();
  for (const visit of visits.toReversed()) {
    const [{ step, isInDoubt }, state] = [visit, stateOf(visit)];
    const { visits: count = 0, inDoubt = 0 } = groups.get(`${state} ${step}`) ?? {};
    groups.set(`${state} ${step}`, { step, state, visits: count + 1, inDoubt: inDoubt + Number(isInDoubt) });
  }
  return [...groups.values()].sort((one, other) => STATES.indexOf(one.state) - STATES.indexOf(other.state));
}

function visitsIn(history: HistoryEvent[]): Visit[] {
  const byKey = new Map<string, Visit>();
  const unanswered = new Map<string, number>();
  const add = (step: string, attempts: number) =>
    unanswered.set(step, Math.max(0, (unanswered.get(step) ?? 0) + attempts));
  for (const { type, step, data } of history) {
    const state = STATE_AFTER.get(type);
    if (step === null) continue;
    if (state) byKey.set(show(data.idempotencyKey), { step, state, isInDoubt: data.inDoubt === true });
    if (state === "awaited" || type === "attempt.late") add(step, state ? 1 : -1);
  }
  // An attempt that answers that it did nothing is never put on record, and its answer names only the step.
  return [...byKey.values()].filter(({ step, state }) => {
    if (state !== "awaited") return true;
    const isOut = (unanswered.get(step) ?? 0) > 0;
    add(step, -1);
    return isOut;
  });
}

/** Undefined for the whole flow. */
function targetOf(flow: FlowJson, undo: string): string | undefined {
  return undo === CANCEL_STEP ? undefined : (textOf(at(stepOf(flow, undo), "of")) ?? scopeOf(flow, undo));
}
