import { api } from "../api/client";
import { LARGEST_PAGE } from "../api/queries";
import { parseJson } from "../model/json";
import { readFlows } from "./files";
import { DraftSession, type Kept } from "./session/DraftSession";
import { takeOver, type EarlierUnsaved } from "./session/earlier";
import type { DraftServer } from "./session/state";

const STORAGE_PREFIX = "sluice.unsaved.";

/** A session outlives its page, so that it goes on saving while its author looks elsewhere. */
const sessions = new Map<string, DraftSession>();

addEventListener("beforeunload", (event) => {
  if (hasUnsavedEdits()) event.preventDefault();
});

export function hasUnsavedEdits(): boolean {
  return [...sessions.values()].some((session) => session.unsaved);
}

/** What is unsaved is kept in the tab's storage, and so survives a reload. */
export async function openSession(key: string): Promise<DraftSession> {
  const open = sessions.get(key);
  if (open) return open;
  const server = draftServer(key);
  const kept = parseJson(sessionStorage.getItem(STORAGE_PREFIX + key) ?? "null") as unknown as
    Kept | EarlierUnsaved | null;
  const session = new DraftSession(server, kept && "saved" in kept ? kept : await server.read());
  sessions.set(key, session);
  for (const store of [session.state, session.yaml.state])
    store.subscribe(() => sessions.get(key) === session && keep(key, session.unsaved));
  if (kept && !("saved" in kept)) takeOver(session, kept);
  return session;
}

export function forgetSession(key: string): void {
  sessions.get(key)?.close();
  sessions.delete(key);
  sessionStorage.removeItem(STORAGE_PREFIX + key);
}

/** For the next user of the tab. */
export function forgetSessions(): void {
  const stored = Object.keys(sessionStorage).filter((name) => name.startsWith(STORAGE_PREFIX));
  [...sessions.keys(), ...stored.map((name) => name.slice(STORAGE_PREFIX.length))].forEach(forgetSession);
}

function draftServer(key: string): DraftServer {
  const path = { key };
  return {
    read: () => api.get("/flows/{key}/draft", { path }),
    history: async (cursor) =>
      (await api.get("/flows/{key}/draft/history", { path, query: { cursor, limit: LARGEST_PAGE } })).items,
    // As a header, the id is ignored by a node of 0.1.0, and not refused.
    edit: (baseRevision, patch, id) =>
      api.patch("/flows/{key}/draft", { path, headers: { "Sluice-Edit-Id": id }, body: { baseRevision, ...patch } }),
    parse: async (text) => (await readFlows(new Blob([text]))).flow,
  };
}

function keep(key: string, unsaved: Kept | undefined): void {
  sessionStorage.removeItem(STORAGE_PREFIX + key);
  try {
    if (unsaved) sessionStorage.setItem(STORAGE_PREFIX + key, JSON.stringify(unsaved));
  } catch {
    // Past the browser's quota. An older copy would only clash, and the warning on leaving still holds.
  }
}
