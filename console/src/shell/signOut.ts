import { api, isSignedOut } from "../api/client";
import { queryClient } from "../api/queries";
import { dismissToast } from "../ui/Toasts";
import { sessionQuery } from "./session";

/** All windows share one cookie, so they sign out together. */
const windows = new BroadcastChannel("sluice.sign-out");
windows.onmessage = () => void leave();

export async function signOut(): Promise<void> {
  const atProvider = queryClient.getQueryData(sessionQuery.queryKey)?.signOutUrl;
  await api.delete("/session", {});
  windows.postMessage(null);
  await leave();
  // Otherwise the next person at this browser would be signed in again without being asked.
  if (atProvider) location.assign(atProvider);
}

export async function wouldLoseEdits(): Promise<boolean> {
  return (await import("../builder/sessions")).hasUnsavedEdits();
}

/** Drops all that the server has told the last user, whether they signed out or their token was revoked. */
export function forgetAnswers(): void {
  dismissToast();
  queryClient.removeQueries({ type: "inactive" });
  queryClient.setQueryData(sessionQuery.queryKey, { name: null, roles: [], groups: [], flows: null, signOutUrl: null });
}

async function leave(): Promise<void> {
  isSignedOut.set(true);
  (await import("../builder/sessions")).forgetSessions();
}
