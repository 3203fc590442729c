import { api } from "../api/client";
import type { Draft } from "../api/types";
import { parseJson } from "../model/json";
import { DraftSession, type DraftServer, type Unsaved } from "./DraftSession";

/** A session outlives its page, so that it goes on saving while its author looks elsewhere. */
const sessions = new Map<string, DraftSession>();

addEventListener("beforeunload", (event) => {
  if (hasUnsavedEdits()) event.preventDefault();
});

export function hasUnsavedEdits(): boolean {
  return [...sessions.values()].some((session) => hasUnsaved(session.state.get()));
}

/** For the next user of the tab. */
export function forgetSessions(): void {
  sessions.clear();
  for (const key of Object.keys(sessionStorage)) if (key.startsWith(storageKey(""))) sessionStorage.removeItem(key);
}

export function draftServer(key: string): DraftServer {
  return {
    read: () => api.get("/flows/{key}/draft", { path: { key } }),
    edit: (baseRevision, patch) => api.patch("/flows/{key}/draft", { path: { key }, body: { baseRevision, ...patch } }),
  };
}

export async function openSession(key: string): Promise<DraftSession> {
  const session = sessions.get(key) ?? begin(await draftServer(key).read());
  sessions.set(key, session);
  return session;
}

export function forgetSession(key: string): void {
  sessions.delete(key);
  sessionStorage.removeItem(storageKey(key));
}

/** What is unsaved is kept in the tab's storage, and so survives a reload. */
function begin(draft: Draft): DraftSession {
  const key = storageKey(draft.key);
  const kept = sessionStorage.getItem(key);
  const session = new DraftSession(
    draftServer(draft.key),
    draft,
    kept === null ? undefined : (parseJson(kept) as unknown as Unsaved),
  );
  session.state.subscribe(() => {
    const { queue, setAside, typed } = session.state.get();
    try {
      sessionStorage.setItem(key, JSON.stringify({ queue, setAside, typed }));
    } catch {
      // Past the browser's quota. An older copy would only clash, and the warning on leaving still holds.
      sessionStorage.removeItem(key);
    }
  });
  return session;
}

function storageKey(key: string): string {
  return `sluice.unsaved.${key}`;
}

function hasUnsaved({ queue, setAside, typed }: Unsaved): boolean {
  return queue.length > 0 || setAside.length > 0 || typed !== undefined;
}
