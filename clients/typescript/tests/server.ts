// The tests need a server with TLS and an admin's token, named in SLUICE_URL, SLUICE_CA and SLUICE_TOKEN.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { Agent, request } from "undici";
import { expect, onTestFinished, vi } from "vitest";
import { Client } from "../src/index.js";

export const logger = { info() {}, warn() {}, error() {} };
export const client = new Client({ logger });

const dispatcher = new Agent({ connect: { ca: readFileSync(process.env.SLUICE_CA!) } });

function call(path: string, body?: string) {
  const headers = { authorization: `Bearer ${process.env.SLUICE_TOKEN}` };
  return request(process.env.SLUICE_URL + path, { method: body ? "POST" : "GET", body, headers, dispatcher });
}

export async function api(path: string, body?: object): Promise<string> {
  const response = await call(`/api/v1${path}`, JSON.stringify(body));
  const answer = await response.body.text();
  expect(response.statusCode, answer).toBeLessThan(300);
  return answer;
}

export async function column(path: string, field: string): Promise<unknown[]> {
  return JSON.parse(await api(path)).items.map((item: Record<string, unknown>) => item[field]);
}

export function until<T>(condition: () => T | Promise<T>) {
  return vi.waitUntil(condition, { timeout: 60_000, interval: 20 });
}

/** Gives the key of a new flow of one step, which by default waits for a worker on a topic of that name. */
export async function publish(step?: object): Promise<string> {
  const key = `ts-${randomUUID().slice(0, 8)}`;
  const catches = { no: { error: "declined", next: "z" } };
  const a = step ?? { type: "external", topic: key, input: "= order", retry: { attempts: 1 }, catch: catches };
  await api("/flows", { key, start: "a", steps: { a: { ...a, next: "z" }, z: { type: "end" } } });
  return key;
}

export type Fate = "pass" | "bad gateway" | "lose answer" | "hang" | number;

/** Passes requests on, unless its `fate` says otherwise. */
export async function unreliableProxy(timeoutMs?: number) {
  const server = createServer(async (incoming, outgoing) => {
    const body = await text(incoming);
    proxy.bodies.push(body);
    const fate = proxy.fate(body);
    if (fate === "bad gateway") {
      outgoing.writeHead(502).end();
    } else if (typeof fate === "number") {
      outgoing.writeHead(fate, { "content-type": "application/problem+json" }).end('{"code":"other","detail":"No"}');
    } else if (fate !== "hang") {
      const answer = await call(incoming.url!, body);
      const said = await answer.body.text();
      if (fate === "lose answer") {
        outgoing.destroy();
      } else {
        outgoing.writeHead(answer.statusCode, { "content-type": answer.headers["content-type"] }).end(said);
      }
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const proxy = {
    bodies: [] as string[],
    fate: (() => "pass") as (body: string) => Fate,
    client: new Client({ url, logger, timeoutMs }),
  };
  return proxy;
}
