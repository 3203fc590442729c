import { randomUUID } from "node:crypto";
import { Backoff, type ClientOptions, Connection, RequestError, UNAVAILABLE } from "./connection.js";
import { write } from "./json.js";

type Key = string | number | bigint;

/** An instance at one moment. */
export interface Instance {
  id: string;
  flow: string;
  version: number;
  businessKey: string | null;
  state: "active" | "paused" | "completed" | "cancelled" | "failed";
  /** The code that it failed with. */
  error: string | null;
  variables: Record<string, unknown>;
  hasIncident: boolean;
}

export interface StartOptions {
  id?: Key;
  businessKey?: Key;
}

export interface EventOptions {
  key?: Key;
  id?: Key;
  /** How long it is kept for a wait to come, such as "2h". */
  ttl?: string;
  /** Sends it to this instance alone. */
  instance?: string;
  /** Has it reach every wait for its type that is open. */
  broadcast?: boolean;
}

export interface EventReceipt {
  id: string;
  outcome: "taken" | "broadcast" | "kept" | "dropped" | "duplicate" | "unwanted";
}

/** How a worker gets at its client's connection. */
export const CONNECTION = Symbol("connection");

/**
 * A Sluice server. A start or an event without an id is given one, and is sent again while the server is away, so it
 * takes effect once. What is refused, or not answered in time, rejects with a `RequestError`.
 */
export class Client {
  readonly [CONNECTION]: Connection;

  constructor(options: ClientOptions = {}) {
    this[CONNECTION] = new Connection(options);
  }

  /** Starts an instance or, if the flow has used the `id`, gives that one. */
  async start(flow: string, variables: object = {}, options: StartOptions = {}): Promise<Instance> {
    const { id = randomUUID(), businessKey } = options;
    return this.#persist(["flows", flow, "instances"], write({ id, businessKey, variables }));
  }

  /** Needs the role `viewer`. */
  async instance(id: string): Promise<Instance> {
    return this.#persist(["instances", id], null);
  }

  /** Offers an event to every flow. */
  async send(type: string, data?: unknown, options: EventOptions = {}): Promise<EventReceipt> {
    const { instance, id = randomUUID(), key, ttl, broadcast } = options;
    const path = instance === undefined ? ["events"] : ["instances", instance, "events"];
    return this.#persist(path, write({ type, key, data, id, ttl, broadcast }));
  }

  async #persist<T>(path: string[], body: string | null): Promise<T> {
    const connection = this[CONNECTION];
    const deadline = performance.now() + connection.timeoutMs;
    for (const backoff = new Backoff(); ; await backoff.pause()) {
      try {
        return await connection.request<T>(path, body, connection.timeoutMs);
      } catch (error) {
        if (!(error instanceof RequestError) || error.code !== UNAVAILABLE || performance.now() >= deadline) {
          throw error;
        }
      }
    }
  }
}
