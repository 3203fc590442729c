import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

export const ROOT = join(import.meta.dirname, "../../..");

export type Server = Awaited<ReturnType<typeof startServer>>;

/** The packaged server, on a store of its own unless the options name one. */
export async function startServer(...options: string[]) {
  const folder = mkdtempSync(join(tmpdir(), "sluice-"));
  const store = options.includes("--store") ? [] : ["--store", `sqlite:${join(folder, "sluice.db")}`];
  const child = spawn(
    join(ROOT, "server/target/sluice/bin/sluice"),
    ["serve", ...store, "--port", "0", "--log-level", "error", ...options],
    {
      env: { SLUICE_JAVA_OPTS: "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC", ...process.env },
      stdio: ["ignore", "pipe", "inherit"],
    },
  );
  const exited = once(child, "exit");
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), exited]);
  const url = /http\S+/.exec(String(line))?.[0];
  if (!url) throw new Error(`The server ended with ${line}`);

  async function text(method: string, route: string, body?: unknown, headers = {}) {
    const answer = await fetch(`${url}/api/v1${route}`, {
      method,
      headers,
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    const content = await answer.text();
    if (!answer.ok) throw new Error(`${method} ${route}: ${content}`);
    return content;
  }
  const call = async (...request: Parameters<typeof text>) => JSON.parse(await text(...request));

  return {
    url,
    text,
    call,
    draft: async (key: string) => (await call("GET", `/flows/${key}/draft`)).flow,
    start: (key: string, body: unknown = {}) => call("POST", `/flows/${key}/instances`, body),
    /** Publishes a flow of one step, `a`, and an end, `z`. */
    publishStep: (key: string, step: string) =>
      call("POST", "/flows", `key: ${key}\nstart: a\nsteps: { a: ${step}, z: { type: end } }`),
    /** Publishes one of the example flows under another key. */
    publishExample: (name: string, key: string) =>
      call(
        "POST",
        "/flows",
        readFileSync(join(ROOT, `examples/flows/${name}.yaml`), "utf8").replace(/^key: .*/m, `key: ${key}`),
      ),
    async stop() {
      child.kill("SIGKILL");
      await exited;
      rmSync(folder, { recursive: true });
    },
  };
}
