/** One attempt at an `external` step. `Input` is what you say the step's `input` is; nothing checks that. */
export interface Task<Input = unknown> {
  readonly id: string;
  readonly topic: string;
  readonly instanceId: string;
  readonly flow: string;
  readonly step: string;
  readonly businessKey: string | null;
  /** From 1. */
  readonly attempt: number;
  /** The same for every attempt of this visit of the step. Pass it on to what the handler calls. */
  readonly idempotencyKey: string;
  readonly input: Input;
  readonly variables: Record<string, unknown>;
  /** Aborted once the worker has learnt that the step has gone on without this attempt. */
  readonly signal: AbortSignal;
  /**
   * Whether the step has gone on without this attempt. Each call asks the server, so ask just before what cannot be
   * taken back. A handler that gives up should throw: to return says that the work is done.
   */
  isCancelled(): Promise<boolean>;
}

/**
 * Does the work, and gives the variables to complete with: an object, or nothing. A `BusinessError` goes to the step's
 * catches, and anything else thrown is a failed attempt.
 */
export type Handler<Input = unknown> = (task: Task<Input>) => unknown;

/** Thrown by a handler for an outcome that retrying will not change. The step's catches get its `code`. */
export class BusinessError extends Error {
  override readonly name = "BusinessError";

  constructor(
    readonly code: string,
    message: string = code,
  ) {
    super(message);
  }
}

export interface Fetched extends Omit<Task, "signal" | "isCancelled"> {
  token: string;
  traceParent: string | null;
  traceState: string | null;
}

/** What the server says of one answer or lease. */
export interface Receipt {
  status: number;
  detail: string;
}

/** Whether the step has gone on without the attempt. */
export function isWithdrawn(receipt: Receipt): boolean {
  return receipt.status === 404 || receipt.status === 409;
}
