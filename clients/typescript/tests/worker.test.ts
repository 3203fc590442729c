import { trace } from "@opentelemetry/api";
import { NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import { expect, test } from "vitest";
import { BusinessError, Client, type Handler, type Task, Worker, type WorkerOptions } from "../src/index.js";
import { api, client, column, type Fate, logger, publish, unreliableProxy, until } from "./server.js";

new NodeTracerProvider().register();

const history = (id: string) => column(`/instances/${id}/history`, "type");

/** A worker with one slot, whose handler has a task and waits to be released. */
async function waiting(through: Client, topic: string, options: WorkerOptions = {}) {
  let task: Task | undefined;
  let release = () => {};
  const worker = new Worker(through, { concurrency: 1, ...options }).handler(topic, async (given) => {
    task = given;
    await new Promise<void>((released) => (release = released));
    return { attempt: given.attempt };
  });
  void worker.start();
  const finish = async () => {
    const stopped = worker.stop();
    release();
    await stopped;
  };
  return { worker, task: await until(() => task), finish };
}

test("each way of ending reaches its own instance", async () => {
  const flow = await publish();
  const failures: Record<string, Handler> = {
    "RangeError: No funds": () => Promise.reject(new RangeError("No funds")),
    "an object or nothing": () => "paid",
    "'total' is NaN": () => ({ total: Number("ten") }),
    VARIABLE_BYTES: () => ({ text: "x".repeat(2 << 20) }),
    "refused: The JSON is past a limit": () => ({ number: 10n ** 2000n }),
  };
  const ways: Record<string, Handler> = {
    declines: () => Promise.reject(new BusinessError("declined")),
    counts: (task) => ({ account: (task.variables.account as bigint) + 1n }),
    ...failures,
  };
  const names = Object.keys(ways);
  await Promise.all(names.map((order) => client.start(flow, { order, account: 2n ** 63n }, { id: flow + order })));
  await until(async () => (await column(`/tasks?flow=${flow}`, "id")).length === names.length);

  const worker: Worker = new Worker(client).handler<string>(flow, (task) => {
    void worker.stop();
    return ways[task.input]!(task);
  });
  await worker.start();

  expect((await client.instance(`${flow}counts`)).variables.account).toBe(2n ** 63n + 1n);
  expect(await history(`${flow}declines`)).toContain("error.caught");
  for (const message of Object.keys(failures)) {
    const incidents = await column(`/incidents?instance=${encodeURIComponent(flow + message)}`, "message");
    expect(incidents).toEqual([expect.stringContaining(message)]);
  }
});

test("answers and the next tasks share requests, within the concurrency", async () => {
  const flow = await publish();
  const proxy = await unreliableProxy();
  await Promise.all(Array.from({ length: 40 }, (_, order) => client.start(flow, { order })));
  const running: (() => void)[] = [];
  let most = 0;
  let begun = 0;

  const worker: Worker = new Worker(proxy.client, { concurrency: 8 }).handler(flow, async () => {
    if (++begun === 40) {
      void worker.stop();
    }
    await new Promise<void>((release) => {
      most = Math.max(most, running.push(release));
      if (running.length === 8) {
        setImmediate(() => running.splice(0).forEach((each) => each()));
      }
    });
  });
  await worker.start();

  expect(most).toBe(8);
  expect(await column(`/instances?flow=${flow}&state=completed`, "id")).toHaveLength(40);
  expect(proxy.bodies.filter((body) => body.includes('"answers"'))).toHaveLength(5);
});

test("an answer outlasts a server that is away, hangs or loses the receipt, and stopping waits for it", async () => {
  const flow = await publish();
  const proxy = await unreliableProxy(2000);
  const first = await client.start(flow, { order: 1 });
  const { finish } = await waiting(proxy.client, flow);
  const second = await client.start(flow, { order: 2 });
  const fates: Fate[] = ["bad gateway", 405, 500, "hang", "lose answer", "pass"];
  proxy.fate = () => fates.shift() ?? "pass";

  await finish();

  expect(fates).toEqual([]);
  expect(await history(first.id)).toContain("instance.finished");
  expect(await history(first.id)).not.toContain("attempt.failed");
  expect(await column(`/tasks?instance=${second.id}`, "worker")).toEqual([null]);
});

test("a lease renews itself until the task is withdrawn, and the answer is still sent", async () => {
  const flow = await publish();
  const proxy = await unreliableProxy();
  const { id } = await client.start(flow, { order: 1 });
  const { task, finish } = await waiting(proxy.client, flow, { leaseMs: 3000 });

  // Each renewal comes at least a third of the lease after the last.
  await until(() => proxy.bodies.filter((body) => body.includes("extend")).length >= 3);
  expect(await task.isCancelled()).toBe(false);
  await api(`/instances/${id}/cancel`, {});
  await until(() => task.signal.aborted);
  await finish();

  expect(await history(id)).toContain("attempt.late");
});

test("a handler is told when its lease has run out unheard", async () => {
  const flow = await publish();
  const proxy = await unreliableProxy();
  await client.start(flow, { order: 1 });
  const { task, finish } = await waiting(proxy.client, flow, { leaseMs: 1000, graceMs: 0 });
  proxy.fate = () => "bad gateway";

  await until(() => task.signal.aborted);
  expect(String(task.signal.reason)).toContain("lease ran out");
  await finish();
});

test("stopping gives up on a handler after its grace, and tells it", async () => {
  const flow = await publish();
  await client.start(flow, { order: 1 });
  const { worker, task } = await waiting(client, flow, { graceMs: 0 });

  await worker.stop();

  expect(await task.isCancelled()).toBe(true);
});

test("no task is fetched from a server that could not take its answer", async () => {
  const proxy = await unreliableProxy();
  proxy.fate = () => 405;
  const worker = new Worker(proxy.client).handler("any", () => undefined);

  void worker.start();
  await until(() => proxy.bodies.length >= 2);
  await worker.stop();

  expect(new Set(proxy.bodies)).toEqual(new Set(["{}"]));
});

test("a worker whose token is not known ends with the reason", async () => {
  const worker = new Worker(new Client({ token: "unknown", logger })).handler("any", () => undefined);
  await expect(worker.run()).rejects.toMatchObject({ code: "unauthorized" });
});

test("an attempt continues the trace of the start", async () => {
  const flow = await publish();
  const started = await trace.getTracer("shop").startActiveSpan("checkout", async (span) => {
    await client.start(flow, { order: 1 });
    return span.spanContext().traceId;
  });
  let seen: string | undefined;

  const worker: Worker = new Worker(client).handler(flow, () => {
    seen = trace.getActiveSpan()?.spanContext().traceId;
    void worker.stop();
  });
  await worker.start();

  expect(seen).toBe(started);
});
