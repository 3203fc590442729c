import type { BatchRun } from "../api/types";

export type Operation = BatchRun["operation"];

/** For each, its verb, what it has then done, and which of a search's instances it takes. */
export const OPERATIONS: Record<Operation, { verb: string; done: string; meaning: string }> = {
  move: { verb: "Move", done: "moved", meaning: "Each live one leaves its wait and enters another step." },
  skip: {
    verb: "Skip a step of",
    done: "sent on",
    meaning: "Each live one leaves its wait and goes on to the next step.",
  },
  restart: {
    verb: "Restart",
    done: "restarted",
    meaning: "Each that has ended gets a new instance on the current version.",
  },
  retry: { verb: "Retry", done: "retried", meaning: "The open incidents of each are retried." },
  set: { verb: "Set variables of", done: "changed", meaning: "Each live one gets these variables." },
  pause: { verb: "Pause", done: "paused", meaning: "The work of each active one is held." },
  resume: { verb: "Resume", done: "resumed", meaning: "Each paused one goes on." },
  cancel: { verb: "Cancel", done: "cancelled", meaning: "Each live one ends, and cannot be resumed." },
  delete: {
    verb: "Delete",
    done: "deleted",
    meaning: "Each is cancelled and erased for good, with its history and its children.",
  },
};
