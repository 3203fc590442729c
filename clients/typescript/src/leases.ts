import { setTimeout as sleep } from "node:timers/promises";
import { type Connection, EXCHANGE, RequestError } from "./connection.js";
import { type Fetched, isWithdrawn, type Receipt, type Task } from "./task.js";

const MOST_AT_ONCE = 1000;

/** A task in a worker's hands. */
export interface Held {
  readonly task: Task;
  readonly lease: { id: string; token: string };
  readonly trace: { traceparent?: string; tracestate?: string };
  /** Null once its handler has ended. */
  cancellation: AbortController | null;
}

/** Renews a worker's leases until their answers are in, and cancels the tasks that have lost theirs. */
export class Leases {
  readonly #renewedAt = new Map<Held, number>();

  constructor(
    private readonly connection: Connection,
    private readonly lengthMs: number,
    private readonly ended: AbortSignal,
  ) {}

  hold({ token, traceParent, traceState, ...fetched }: Fetched): Held {
    const cancellation = new AbortController();
    const { signal } = cancellation;
    const isCancelled = async () => {
      if (!signal.aborted) {
        await this.#renew([held]);
      }
      return signal.aborted;
    };
    const held: Held = {
      task: { ...fetched, signal, isCancelled },
      lease: { id: fetched.id, token },
      trace: { traceparent: traceParent ?? undefined, tracestate: traceState ?? undefined },
      cancellation,
    };
    this.#renewedAt.set(held, performance.now());
    return held;
  }

  drop(held: Held): void {
    this.#renewedAt.delete(held);
  }

  cancelOlderThan(ageMs: number, reason: string): void {
    this.#olderThan(ageMs).forEach((held) => held.cancellation?.abort(new Error(reason)));
  }

  /** Renews those that have used a third of their time, which leaves time for more tries. */
  async keepRenewing(): Promise<void> {
    while (await sleep(this.lengthMs / 6, true, { signal: this.ended }).catch(() => false)) {
      const aging = this.#olderThan(this.lengthMs / 3);
      while (aging.length > 0) {
        await this.#renew(aging.splice(0, MOST_AT_ONCE));
      }
    }
  }

  async #renew(tasks: Held[]): Promise<void> {
    const sentAt = performance.now();
    const body = JSON.stringify({ extend: { tasks: tasks.map((held) => held.lease), lease: `${this.lengthMs}ms` } });
    try {
      const answer = await this.connection.request<{ extended: Receipt[] }>(
        EXCHANGE,
        body,
        this.lengthMs / 3,
        this.ended,
      );
      tasks.forEach((held, index) => {
        const receipt = answer.extended[index];
        if (receipt?.status === 200 && this.#renewedAt.has(held)) {
          this.#renewedAt.set(held, sentAt);
        } else if (receipt && isWithdrawn(receipt)) {
          this.drop(held);
          held.cancellation?.abort(new Error(receipt.detail));
        }
      });
    } catch (error) {
      // The next round tries again.
      if (!(error instanceof RequestError)) {
        throw error;
      }
    }
    this.cancelOlderThan(this.lengthMs, "The lease ran out before it could be renewed");
  }

  #olderThan(ageMs: number): Held[] {
    const now = performance.now();
    return [...this.#renewedAt].filter(([, renewedAt]) => now - renewedAt >= ageMs).map(([held]) => held);
  }
}
