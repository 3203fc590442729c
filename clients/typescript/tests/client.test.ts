import { expect, test } from "vitest";
import { Client, LosslessNumber } from "../src/index.js";
import { api, client, column, logger, publish, unreliableProxy, until } from "./server.js";

test("a start and an event take effect once though their answers are lost", async () => {
  const flow = await publish({ type: "receive", event: "ts.paid", result: "payment" });
  const proxy = await unreliableProxy();
  proxy.fate = (body) => (proxy.bodies.indexOf(body) === proxy.bodies.length - 1 ? "lose answer" : "pass");

  const { id } = await proxy.client.start(flow, {}, { businessKey: 42 });
  await proxy.client.send("ts.paid", { ok: true }, { instance: id });

  expect(await column(`/instances?flow=${flow}`, "businessKey")).toEqual(["42"]);
  await until(async () => (await client.instance(id)).state === "completed");
  expect((await client.instance(id)).variables).toEqual({ payment: { ok: true } });
});

test("a broadcast is sent as one", async () => {
  await client.start(await publish({ type: "receive", event: "ts.recall" }));
  expect(await client.send("ts.recall", null, { broadcast: true })).toMatchObject({ outcome: "broadcast" });
});

test("no number loses its value, and on request none its zeros", async () => {
  const flow = await publish();
  const exact = { account: 12345678901234567890n, rate: new LosslessNumber("0.12345678901234567890123") };
  const total = new LosslessNumber("250.00");
  const { id, variables } = await client.start(flow, { order: 1, total, ...exact }, { id: `${flow}/é ?#%` });

  expect(await api(`/instances/${encodeURIComponent(id)}`)).toContain('"total":250.00');
  expect(variables).toEqual({ order: 1, total: 250, ...exact });
  expect((await new Client({ keepZeros: true }).instance(id)).variables).toEqual({ order: 1, total, ...exact });
});

test("a refusal has the server's code", async () => {
  expect(await client.send("ts.unknown", null, { key: "k", ttl: "1m" })).toMatchObject({ outcome: "unwanted" });
  await expect(client.start("ts-none")).rejects.toMatchObject({ status: 404, code: "not-found" });
  await expect(client.send("ts.paid", null, { instance: ".." })).rejects.toThrow("cannot be empty");
});

test("a server whose certificate is not trusted gets no request", async () => {
  await expect(new Client({ ca: "", timeoutMs: 1000, logger }).start("ts-none")).rejects.toThrow("self-signed");
});

test("a wrong setting is named", () => {
  expect(() => new Client({ url: "localhost:8080" })).toThrow("must be like");
  expect(() => new Client({ token: '"abc"' })).toThrow("quotes");
  expect(() => new Client({ ca: "none.pem" })).toThrow("none.pem");
});
