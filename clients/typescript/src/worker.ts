import { hostname } from "node:os";
import { Client, CONNECTION } from "./client.js";
import { type Settings, Shift } from "./shift.js";
import type { Handler } from "./task.js";

const SIGNALS = ["SIGINT", "SIGTERM"];
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface WorkerOptions {
  /** What history and the console call it; by default its process and host. */
  name?: string;
  /** How many tasks it has at once, from 1 to 1,000; 16 by default. */
  concurrency?: number;
  /** How long its tasks stay with it if it dies; at least a second, and 30 by default. Handlers may take longer. */
  leaseMs?: number;
  /** How long stopping waits for handlers and their answers; 30 seconds by default. */
  graceMs?: number;
}

/** Does the `external` steps of some topics. It renews its leases, and outlasts a server that is away. */
export class Worker {
  readonly #client: Client;
  readonly #settings: Settings;
  readonly #handlers = new Map<string, Handler>();
  #running: { shift: Shift; ended: Promise<void> } | undefined;

  constructor(client: Client = new Client(), options: WorkerOptions = {}) {
    const { name = `${process.pid}@${hostname()}`, concurrency = 16, leaseMs = 30_000, graceMs = 30_000 } = options;
    if (!Number.isInteger(concurrency) || concurrency < 1 || concurrency > 1000) {
      throw new RangeError(`The concurrency must be from 1 to 1000, but is ${concurrency}`);
    }
    if (!Number.isInteger(leaseMs) || leaseMs < 1000 || leaseMs > LONGEST_TIMER_MS) {
      throw new RangeError(`leaseMs must be a whole number from 1000 to ${LONGEST_TIMER_MS}, but is ${leaseMs}`);
    }
    this.#client = client;
    this.#settings = { name, concurrency, leaseMs, graceMs: Math.min(graceMs, LONGEST_TIMER_MS) };
  }

  handler<Input = unknown>(topic: string, handler: Handler<Input>): this {
    if (this.#running) {
      throw new Error("The worker has started, and takes no more handlers");
    } else if (this.#handlers.has(topic)) {
      throw new Error(`The topic ${topic} has a handler already`);
    }
    this.#handlers.set(topic, handler as Handler);
    return this;
  }

  /** Works until it is stopped. Rejects with a `RequestError` if the server refuses it, as for its token. */
  start(): Promise<void> {
    if (this.#running || this.#handlers.size === 0) {
      throw new Error("A worker needs a handler, and starts once");
    }
    const shift = new Shift(this.#client[CONNECTION], this.#handlers, this.#settings);
    this.#running = { shift, ended: shift.run() };
    return this.#running.ended;
  }

  /** As `start`, and SIGTERM or Ctrl-C stops it. A second signal does what it did before. */
  async run(): Promise<void> {
    const restore = () => SIGNALS.forEach((signal) => process.off(signal, onSignal));
    const onSignal = () => {
      restore();
      void this.stop();
    };
    const ended = this.start();
    SIGNALS.forEach((signal) => process.on(signal, onSignal));
    await ended.finally(restore);
  }

  /** Asks for no more tasks, and resolves when those that it has are answered, or its grace has passed. */
  async stop(): Promise<void> {
    this.#running?.shift.stop();
    await this.#running?.ended.catch(() => undefined);
  }
}
