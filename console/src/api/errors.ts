import type { ProblemDocument } from "./types";

export class ApiError extends Error {
  constructor(readonly problem: ProblemDocument) {
    super(problem.detail);
  }

  /** The same request may succeed later. */
  get isPassing(): boolean {
    return this.problem.code === "unavailable";
  }
}

export function hasCode(error: unknown, ...codes: string[]): error is ApiError {
  return error instanceof ApiError && codes.includes(error.problem.code);
}

/** For a promise's `catch`: says in the view's own words that the thing has gone, where the server names it by its id. */
export function ifGone(message: string) {
  return (cause: unknown): never => {
    throw hasCode(cause, "not-found") ? new Error(message, { cause }) : cause;
  };
}
