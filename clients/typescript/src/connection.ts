import { context, propagation } from "@opentelemetry/api";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent, request } from "undici";
import { read } from "./json.js";

export type Logger = Pick<Console, "info" | "warn" | "error">;

export interface ClientOptions {
  /** By default SLUICE_URL, or else http://127.0.0.1:8080. */
  url?: string;
  /** By default SLUICE_TOKEN. */
  token?: string;
  /** A PEM file of the certificates to trust in place of Node's own. By default SLUICE_CA. */
  ca?: string;
  /** How long an answer is waited for, and for how long a start or an event is tried again; 30 seconds by default. */
  timeoutMs?: number;
  /** Gives 250.00 as a `LosslessNumber`, which is written back as it came, and not as the number 250. */
  keepZeros?: boolean;
  /** By default the console. */
  logger?: Logger;
}

export const EXCHANGE = ["tasks", "exchange"];
export const UNAVAILABLE = "unavailable";

/** A request that the server refused, or did not answer. */
export class RequestError extends Error {
  override readonly name = "RequestError";

  constructor(
    /** The HTTP status, or 0 if no answer came. */
    readonly status: number,
    /** The HTTP API's code, such as "flow-stopped". After "unavailable", the request may have taken effect. */
    readonly code: string,
    readonly detail: string,
  ) {
    super(`${detail} (${code})`);
  }
}

/** The pauses between tries. They grow, and differ, so that a server that is back does not meet all callers at once. */
export class Backoff {
  #longestMs = 100;

  /** Ends early with the signal. */
  async pause(signal?: AbortSignal): Promise<void> {
    await sleep((this.#longestMs * (1 + Math.random())) / 2, undefined, { signal }).catch(() => undefined);
    this.#longestMs = Math.min(2 * this.#longestMs, 2000);
  }
}

/** Makes one request at a call, and logs an outage when it begins and when it ends. */
export class Connection {
  readonly timeoutMs: number;
  readonly logger: Logger;
  readonly #url: string;
  readonly #token: string;
  readonly #keepZeros: boolean;
  readonly #agent: Agent;
  #away = false;

  constructor(options: ClientOptions) {
    this.#url = (options.url ?? variable("SLUICE_URL") ?? "http://127.0.0.1:8080").replace(/\/+$/, "");
    this.#token = (options.token ?? variable("SLUICE_TOKEN") ?? "").trim();
    if (!/^https?:\/\/[^/?#@\s]+[^?#\s]*$/i.test(this.#url)) {
      throw new TypeError("The server's URL must be like http://127.0.0.1:8080");
    }
    if (!/^[\w-]*$/.test(this.#token)) {
      throw new TypeError("A token has only letters, digits, - and _. Check for quotes around it");
    }
    const ca = options.ca ?? variable("SLUICE_CA");
    this.#agent = new Agent(ca ? { connect: { ca: readFileSync(ca) } } : {});
    this.#keepZeros = options.keepZeros ?? false;
    this.timeoutMs = options.timeoutMs ?? 30_000;
    this.logger = options.logger ?? console;
  }

  /** A POST of the JSON text, or without one a GET. `ended` cuts it off. */
  async request<T>(path: string[], body: string | null, timeoutMs: number, ended?: AbortSignal): Promise<T> {
    // A server drops such a segment, and takes what is left for another route.
    if (path.some((segment) => ["", ".", ".."].includes(segment))) {
      throw new TypeError("An id or a key cannot be empty, '.' or '..'");
    }
    const url = `${this.#url}/api/v1/${path.map(encodeURIComponent).join("/")}`;
    const headers: Record<string, string> = { "content-type": "application/json" };
    propagation.inject(context.active(), headers);
    if (this.#token) {
      headers.authorization = `Bearer ${this.#token}`;
    }
    const cutOff = new AbortController();
    const abort = () => cutOff.abort(new Error(`it did not come within ${timeoutMs} ms`));
    const timer = setTimeout(abort, timeoutMs);
    ended?.addEventListener("abort", abort);
    let status: number;
    let answer: unknown;
    try {
      const method = body === null ? "GET" : "POST";
      const response = await request(url, { method, body, headers, dispatcher: this.#agent, signal: cutOff.signal });
      const text = await response.body.text();
      status = response.statusCode;
      const expected = status < 300 ? "application/json" : "application/problem+json";
      answer = String(response.headers["content-type"]).startsWith(expected) ? read(text, this.#keepZeros) : null;
    } catch (error) {
      const detail = `No answer from ${this.#url}: ${String(error)}`;
      throw ended?.aborted ? new RequestError(0, UNAVAILABLE, detail) : this.#unavailable(0, detail);
    } finally {
      clearTimeout(timer);
      ended?.removeEventListener("abort", abort);
    }
    if (path === EXCHANGE && (status === 404 || status === 405)) {
      // During an upgrade, the next try may reach a later node.
      throw this.#unavailable(status, `${this.#url} has no /tasks/exchange: it is older than 0.2.0, or not Sluice`);
    } else if (status >= 300 || answer === null) {
      throw this.#refusal(status, answer as { code?: string; detail: string } | null);
    }
    if (this.#away) {
      this.#away = false;
      this.logger.info(`The server at ${this.#url} answers again`);
    }
    return answer as T;
  }

  #refusal(status: number, problem: { code?: string; detail: string } | null): RequestError {
    if (problem?.code) {
      const { code, detail } = problem;
      return status === 503 ? this.#unavailable(status, detail) : new RequestError(status, code, detail);
    }
    // A proxy speaks for a server that is away with all kinds of status.
    const detail = `The answer from ${this.#url}, with status ${status}, is not Sluice's`;
    return status === 413 ? new RequestError(status, "too-large", detail) : this.#unavailable(status, detail);
  }

  #unavailable(status: number, detail: string): RequestError {
    if (!this.#away) {
      this.#away = true;
      this.logger.warn(`The server is away: ${detail}`);
    }
    return new RequestError(status, UNAVAILABLE, detail);
  }
}

function variable(name: string): string | undefined {
  return process.env[name]?.trim() || undefined;
}
