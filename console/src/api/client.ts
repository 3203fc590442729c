import { parseJson } from "../model/json";
import { ROOT_PATH } from "../shell/root";
import { author } from "../ui/preferences";
import { Store } from "../ui/store";
import { ApiError } from "./errors";
import type { paths } from "./schema";
import type { ProblemDocument } from "./types";

const PREFIX = "/api/v1";

type Method = "get" | "post" | "put" | "patch" | "delete";
type Routes<M extends Method> = {
  [
    P in keyof paths as paths[P][M] extends { responses: unknown }
      ? P extends `${typeof PREFIX}${infer Route}`
        ? Route
        : never
      : never
  ]: paths[P][M];
};
type Content<A> = { content: { "application/json": A } };
type Answer<O> = O extends { responses: infer R }
  ? R[keyof R & (200 | 201 | 202)] extends Content<infer A>
    ? A
    : never
  : never;
type Input<O> = (O extends { parameters: infer P } ? Omit<P, "header" | "cookie"> : never) & {
  body?: O extends { requestBody?: { content: { "application/json": infer B } } } ? B | Blob : never;
  signal?: AbortSignal;
  token?: string;
  headers?: Record<string, string>;
};

interface AnyInput {
  path?: Record<string, string | number>;
  query?: Record<string, string | number | boolean | undefined>;
  body?: unknown;
  signal?: AbortSignal;
  token?: string;
  headers?: Record<string, string>;
}

/** Why the last request got no proper answer, if it did not. */
export const outage = new Store<string | undefined>(undefined);

export const isSignedOut = new Store(false);

export function addressOf(route: string, { path = {}, query = {} }: AnyInput): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  const filled = route.replace(/\{(\w+)}/g, (_, name: string) => encodeURIComponent(String(path[name])));
  return ROOT_PATH + PREFIX + filled + (given.length > 0 ? "?" + new URLSearchParams(given).toString() : "");
}

async function send(method: Method, route: string, input: AnyInput): Promise<unknown> {
  const { body, signal, token } = input;
  const { status, text } = await fetch(addressOf(route, input), {
    method: method.toUpperCase(),
    headers: {
      "Content-Type": "application/json",
      "Sluice-Author": encodeURIComponent(author.get()),
      ...(token === undefined ? {} : { Authorization: `Bearer ${token}` }),
      ...input.headers,
    },
    body: body instanceof Blob || body === undefined ? body : JSON.stringify(body),
    signal,
  })
    .then(async (response) => ({ status: response.status, text: await response.text() }))
    .catch(() => {
      signal?.throwIfAborted();
      return { status: 0, text: "" };
    });
  const error = status >= 200 && status < 300 ? undefined : new ApiError(problemIn(status, text));
  outage.set(error?.isPassing ? error.message : undefined);
  if (status === 401) isSignedOut.set(true);
  else if (!error && route === "/session") isSignedOut.set(method === "delete");
  if (error) throw error;
  return parseJson(text);
}

function problemIn(status: number, text: string): ProblemDocument {
  // What answers in the server's place, such as a proxy, sends no problem document.
  if (text.startsWith('{"title"')) return parseJson(text) as unknown as ProblemDocument;
  return status === 0 || status >= 500
    ? { title: "", status, code: "unavailable", detail: "The server cannot be reached" }
    : { title: "", status, code: "bad-request", detail: `The request was refused with status ${status}` };
}

function caller<M extends Method>(method: M) {
  return <R extends keyof Routes<M>>(route: R, input: Input<Routes<M>[R]>) =>
    send(method, route as string, input) as Promise<Answer<Routes<M>[R]>>;
}

/** Typed by the OpenAPI document. Numbers in answers keep their digits. */
export const api = {
  get: caller("get"),
  post: caller("post"),
  put: caller("put"),
  patch: caller("patch"),
  delete: caller("delete"),
};

export async function allPages<T>(read: (cursor?: string) => Promise<{ items: T[]; next: string | null }>) {
  const items: T[] = [];
  let cursor: string | undefined;
  do {
    const page = await read(cursor);
    items.push(...page.items);
    cursor = page.next ?? undefined;
  } while (cursor !== undefined);
  return items;
}
