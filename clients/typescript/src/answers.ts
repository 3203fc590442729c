import { context, propagation, ROOT_CONTEXT, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { inspect } from "node:util";
import type { Logger } from "./connection.js";
import { write } from "./json.js";
import type { Held } from "./leases.js";
import { BusinessError, type Handler, isWithdrawn, type Receipt } from "./task.js";

const LONGEST_MESSAGE = 4000;
const MOST_ANSWERS = 1000;
const MOST_CHARACTERS = 256 << 10;
/** A fault of the server may pass, or be caused by this very answer. */
const MOST_FAULTS = 5;

/** How an attempt ended. It is written at once, so that a result without a JSON form fails only its own attempt. */
export interface Answer {
  readonly held: Held;
  readonly json: string;
  readonly isFailure: boolean;
  /** It was in a request that was refused as a whole, and may have been the reason. */
  readonly goesAlone?: boolean;
  /** How often the server has failed on it. */
  readonly faults?: number;
}

/** Runs a handler within a span of its instance's trace. */
export async function attempt(held: Held, handler: Handler, logger: Logger): Promise<Answer> {
  const { task } = held;
  const parent = propagation.extract(ROOT_CONTEXT, held.trace);
  const attributes = { "sluice.flow": task.flow, "sluice.instance": task.instanceId, "sluice.attempt": task.attempt };
  const tracer = trace.getTracer("@sluice/client");
  const span = tracer.startSpan(`attempt ${task.step}`, { kind: SpanKind.CONSUMER, attributes }, parent);
  try {
    return completed(held, await context.with(trace.setSpan(parent, span), handler, undefined, task));
  } catch (error) {
    span.setStatus({ code: SpanStatusCode.ERROR });
    if (error instanceof BusinessError) {
      return failed(held, error.message, error.code);
    }
    logger.warn(`Attempt ${task.attempt} of task ${task.id} on the topic ${task.topic} failed`, error);
    return failed(held, error instanceof Error ? `${error.name}: ${error.message}` : inspect(error));
  } finally {
    held.cancellation = null;
    span.end();
  }
}

/** What is still to be said of the task, given the server's receipt. */
export function afterReceipt(answer: Answer, receipt: Receipt | undefined, logger: Logger): Answer | null {
  if (receipt === undefined || receipt.status === 503) {
    return answer;
  } else if (receipt.status === 500 && (answer.faults ?? 0) < MOST_FAULTS) {
    return { ...answer, faults: (answer.faults ?? 0) + 1 };
  } else if (receipt.status === 200) {
    return null;
  } else if (isWithdrawn(receipt) || answer.isFailure) {
    logger.info(`The answer to task ${answer.held.task.id} changed nothing: ${receipt.detail}`);
    return null;
  }
  logger.warn(`The answer to task ${answer.held.task.id} was refused, so its attempt fails: ${receipt.detail}`);
  return failed(answer.held, `The worker's answer was refused: ${receipt.detail}`);
}

/** Takes as many from the front as one request can carry, so requests grow with the load. */
export function takeBatch(waiting: Answer[]): Answer[] {
  let characters = 0;
  const end = waiting.findIndex((answer, index) => {
    characters += answer.json.length;
    const isFull = index === MOST_ANSWERS || characters > MOST_CHARACTERS;
    return index > 0 && (isFull || answer.goesAlone === true || waiting[0]?.goesAlone === true);
  });
  return waiting.splice(0, end < 0 ? waiting.length : end);
}

function completed(held: Held, result: unknown): Answer {
  const variables = write(result ?? {});
  if (!variables.startsWith("{")) {
    throw new TypeError(`A handler gives an object or nothing, but this one gave ${variables.slice(0, 40)}`);
  }
  return { held, json: `${write(held.lease).slice(0, -1)},"variables":${variables}}`, isFailure: false };
}

function failed(held: Held, message: string, error?: string): Answer {
  const json = write({ ...held.lease, message: message.slice(0, LONGEST_MESSAGE), error });
  return { held, json, isFailure: error === undefined };
}
