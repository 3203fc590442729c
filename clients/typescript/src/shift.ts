import { setMaxListeners } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import { afterReceipt, type Answer, attempt, takeBatch } from "./answers.js";
import { Backoff, type Connection, EXCHANGE, RequestError, UNAVAILABLE } from "./connection.js";
import { Leases } from "./leases.js";
import type { Fetched, Handler, Receipt } from "./task.js";

/** A poll is never cut off, since tasks might be on their way. So this is what an idle worker takes to stop. */
const POLL_MS = 2000;
/** One request gathers answers while the other is under way. */
const SENDERS = 2;

export interface Settings {
  name: string;
  concurrency: number;
  leaseMs: number;
  graceMs: number;
}

interface Exchanged {
  answers: Receipt[];
  items: Fetched[];
}

/**
 * A worker from its start to its end. A long poll fills the slots that are free. A busy slot is filled again by the
 * request that carries its answer.
 */
export class Shift {
  readonly #ended = new AbortController();
  readonly #leases: Leases;
  readonly #outbox: Answer[] = [];
  readonly #waiters: (() => void)[] = [];
  /** Below zero while answers wait for another try whose slots have gone to new tasks. */
  #free: number;
  #stopping = false;
  #failure: Error | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly handlers: ReadonlyMap<string, Handler>,
    private readonly settings: Settings,
  ) {
    setMaxListeners(0, this.#ended.signal);
    this.#leases = new Leases(connection, settings.leaseMs, this.#ended.signal);
    this.#free = settings.concurrency;
  }

  async run(): Promise<void> {
    const senders = Array.from({ length: SENDERS }, () => this.#keepSending());
    [this.#keepPolling(), this.#leases.keepRenewing(), ...senders].forEach((loop) => this.#watch(loop));
    await this.#until(() => this.#stopping);
    const grace = setTimeout(() => {
      this.connection.logger.warn("The worker's time to stop is up. The leases of unanswered tasks are left to expire");
      this.#end();
    }, this.settings.graceMs);
    await this.#until(() => this.#free === this.settings.concurrency);
    clearTimeout(grace);
    this.#end();
    if (this.#failure) {
      throw this.#failure;
    }
  }

  stop(): void {
    this.#stopping = true;
    this.#wake();
  }

  #end(): void {
    this.#ended.abort();
    this.#leases.cancelOlderThan(0, "The worker has stopped");
    this.#wake();
  }

  /** Gives false if the shift has ended first. */
  async #until(condition: () => boolean): Promise<boolean> {
    while (!this.#ended.signal.aborted && !condition()) {
      await new Promise<void>((woken) => this.#waiters.push(woken));
    }
    return !this.#ended.signal.aborted;
  }

  #wake(): void {
    this.#waiters.splice(0).forEach((wake) => wake());
  }

  #watch(work: Promise<void>): void {
    work.catch((error: unknown) => this.#fail(error));
  }

  #fail(error: unknown): void {
    if (!this.#failure) {
      this.#failure = error instanceof Error ? error : new Error(String(error));
      this.connection.logger.error(`The worker stops: ${this.#failure.message}`);
    }
    this.stop();
  }

  #fetch(max: number, waitMs: number): string {
    const { name, leaseMs } = this.settings;
    const topics = [...this.handlers.keys()];
    return JSON.stringify({ topics, worker: name, max, lease: `${leaseMs}ms`, wait: `${waitMs}ms` });
  }

  async #keepPolling(): Promise<void> {
    let backoff = new Backoff();
    let takesAnswers = false;
    while ((await this.#until(() => this.#free > 0 || this.#stopping)) && !this.#stopping) {
      // A sender may have run since the wait ended.
      const room = this.#free;
      if (room <= 0) {
        continue;
      }
      this.#free = 0;
      try {
        if (!takesAnswers) {
          // A server of release 0.1.0 would hand out tasks, and then not take their answers.
          await this.#request(EXCHANGE, "{}", 0);
          takesAnswers = true;
        }
        const page = await this.#request<Exchanged>(["tasks", "fetch"], this.#fetch(room, POLL_MS), POLL_MS);
        this.#begin(page.items, room);
        backoff = new Backoff();
      } catch (error) {
        if (!(error instanceof RequestError) || (error.code !== UNAVAILABLE && error.status < 500)) {
          this.#fail(error);
        }
        this.#begin([], room);
        await backoff.pause(this.#ended.signal);
      }
    }
  }

  #request<T>(path: string[], body: string, waitMs: number): Promise<T> {
    return this.connection.request(path, body, waitMs + this.connection.timeoutMs, this.#ended.signal);
  }

  #begin(tasks: Fetched[], room: number): void {
    this.#free += room - tasks.length;
    this.#wake();
    tasks.forEach((fetched) => this.#watch(this.#work(fetched)));
  }

  async #work(fetched: Fetched): Promise<void> {
    const handler = this.handlers.get(fetched.topic);
    if (!handler) {
      throw new Error(`The server gave a task of the topic ${fetched.topic}, which was not asked for`);
    }
    this.#outbox.push(await attempt(this.#leases.hold(fetched), handler, this.connection.logger));
    this.#wake();
  }

  async #keepSending(): Promise<void> {
    let backoff = new Backoff();
    while (await this.#until(() => this.#outbox.length > 0)) {
      // Handlers that end in this turn of the event loop share the request.
      await nextTurn();
      const batch = takeBatch(this.#outbox);
      const again = batch.length === 0 ? [] : await this.#send(batch);
      this.#outbox.push(...again);
      if (again.some((answer) => answer.faults !== undefined || batch.includes(answer))) {
        await backoff.pause(this.#ended.signal);
      } else {
        backoff = new Backoff();
      }
    }
  }

  /** Gives what is still to be sent. */
  async #send(batch: Answer[]): Promise<Answer[]> {
    const room = this.#stopping ? 0 : batch.length + Math.min(this.#free, 0);
    const answers = batch.map((answer) => answer.json).join();
    let exchanged: Exchanged;
    try {
      exchanged = await this.#request(
        EXCHANGE,
        `{"answers":[${answers}],"fetch":${room > 0 ? this.#fetch(room, 0) : "null"}}`,
        0,
      );
    } catch (error) {
      if (error instanceof RequestError && error.code === UNAVAILABLE) {
        return batch;
      } else if (!(error instanceof RequestError) || ![400, 413, 500].includes(error.status)) {
        this.#fail(error);
        batch.forEach((answer) => this.#leases.drop(answer.held));
        this.#begin([], batch.length);
        return [];
      } else if (batch.length > 1) {
        return batch.map((answer) => ({ ...answer, goesAlone: true }));
      }
      exchanged = { answers: [error], items: [] };
    }
    const again = batch.flatMap((answer, index) => {
      const next = afterReceipt(answer, exchanged.answers[index], this.connection.logger);
      if (!next) {
        this.#leases.drop(answer.held);
      }
      return next ?? [];
    });
    this.#begin(exchanged.items, batch.length - again.length);
    return again;
  }
}
