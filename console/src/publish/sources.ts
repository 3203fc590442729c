import { api } from "../api/client";
import { hasCode } from "../api/errors";
import { LARGEST_PAGE } from "../api/queries";
import type { DraftEdit, FlowVersion, InFlight, Previewed, Published } from "../api/types";
import { differencesBetween, type Difference } from "../model/differences";
import type { FlowJson } from "../model/flow";

/** What a publish would do, and the way to do exactly that. */
export interface Review extends Omit<Previewed, "changes"> {
  inFlight: InFlight;
  /** The content that would be published. */
  flow: FlowJson;
  /** Undefined for a flow that has none. */
  current: FlowVersion | undefined;
  changes: Difference[];
  authors: string[];
  isStale: boolean;
  /** The latest of the draft's edits, oldest first. */
  edits: DraftEdit[];
  /** Each is refused if the content or the current version is no longer the one that was reviewed. */
  previewAgain(): Promise<Previewed>;
  publish(): Promise<Published>;
}

/** Content that can become a flow's next version. */
export interface Source {
  key: string;
  title: string;
  action: string;
  review(inFlight: InFlight, signal: AbortSignal): Promise<Review>;
}

type Send = (query: { inFlight: InFlight; dryRun: boolean }, signal?: AbortSignal) => Promise<unknown>;

export function draftSource(key: string): Source {
  const path = { key };
  return {
    key,
    title: "Publish the draft",
    action: "Publish",
    async review(inFlight, signal) {
      const { revision, flow, authors, stale } = await api.get("/flows/{key}/draft", { path, signal });
      const current = await currentVersion(key, signal).catch((error: unknown) => {
        if (!hasCode(error, "not-found")) throw error;
        return undefined;
      });
      const query = { cursor: Math.max(0, revision - LARGEST_PAGE), limit: LARGEST_PAGE };
      const { items } = await api.get("/flows/{key}/draft/history", { path, query, signal });
      const upTo = items.filter((edit) => edit.revision <= revision);
      const edits = upTo.slice(upTo.findLastIndex(({ kind }) => kind === "published" || kind === "discarded") + 1);
      const send: Send = (query, signal) =>
        api.post("/flows/{key}/draft/publish", { path, query, body: { revision }, signal });
      return { ...(await reviewOf(flow as FlowJson, current, inFlight, send, signal)), authors, isStale: stale, edits };
    },
  };
}

export function versionSource(key: string, version: number): Source {
  return {
    key,
    title: `Roll back to version ${version}`,
    action: "Roll back",
    async review(inFlight, signal) {
      const current = await currentVersion(key, signal);
      const { flow } = await api.get("/flows/{key}/versions/{version}", { path: { key, version }, signal });
      const send: Send = (query, signal) =>
        api.post("/flows/{key}/rollback", {
          path: { key },
          query: { ...query, ifVersion: current.version },
          body: { version },
          signal,
        });
      return reviewOf(flow as FlowJson, current, inFlight, send, signal);
    },
  };
}

async function currentVersion(key: string, signal: AbortSignal): Promise<FlowVersion> {
  const { version } = await api.get("/flows/{key}", { path: { key }, signal });
  return api.get("/flows/{key}/versions/{version}", { path: { key, version }, signal });
}

async function reviewOf(
  flow: FlowJson,
  current: FlowVersion | undefined,
  inFlight: InFlight,
  send: Send,
  signal: AbortSignal,
): Promise<Review> {
  return {
    ...((await send({ inFlight, dryRun: true }, signal)) as Previewed),
    inFlight,
    flow,
    current,
    changes: current ? differencesBetween(current.flow as FlowJson, flow) : [],
    authors: [],
    isStale: false,
    edits: [],
    previewAgain: () => send({ inFlight, dryRun: true }) as Promise<Previewed>,
    publish: () => send({ inFlight, dryRun: false }) as Promise<Published>,
  };
}
