import { allPages, api } from "../api/client";
import { hasCode } from "../api/errors";
import { LARGEST_PAGE } from "../api/queries";
import type { FlowVersion, InFlight, Previewed, Published } from "../api/types";
import { differencesBetween, type Difference } from "../model/differences";
import type { FlowJson } from "../model/flow";
import { touchesOf, type Touch } from "./authors";
import { MAY_GO_ON_ALONE, toItsEnd } from "./longPreview";

const MOST_EDITS_TRACED = 2_000;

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
  touches: Touch[];
  /** Names the content to a rehearsal. Undefined if nothing has changed, or nothing has run. */
  rehearsable: { revision: number } | { flow: FlowJson } | undefined;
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
      const { revision, flow, authors, stale, baseVersion } = await api.get("/flows/{key}/draft", { path, signal });
      const current = await currentVersion(key, signal).catch((error: unknown) => {
        if (!hasCode(error, "not-found")) throw error;
        return undefined;
      });
      const send: Send = (query, signal) =>
        api.post("/flows/{key}/draft/publish", { path, query, headers: MAY_GO_ON_ALONE, body: { revision }, signal });
      const review = await reviewOf(flow as FlowJson, current, inFlight, send, signal);
      const touches = baseVersion > 0 ? await touchesSince(key, baseVersion, revision, signal) : [];
      return { ...review, authors, isStale: stale, touches, rehearsable: review.rehearsable && { revision } };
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
          headers: MAY_GO_ON_ALONE,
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

/** None if the draft has had very many edits since that version. */
async function touchesSince(key: string, version: number, revision: number, signal: AbortSignal): Promise<Touch[]> {
  const history = await allPages((cursor = String(Math.max(0, revision - MOST_EDITS_TRACED))) =>
    api.get("/flows/{key}/draft/history", {
      path: { key },
      query: { cursor: Number(cursor), limit: LARGEST_PAGE },
      signal,
    }),
  );
  const edits = history.filter((edit) => edit.revision <= revision);
  const reset = edits.findLastIndex(({ kind }) => kind === "published" || kind === "discarded");
  if (reset < 0) return [];
  const { flow } = await api.get("/flows/{key}/versions/{version}", { path: { key, version }, signal });
  return touchesOf(flow as FlowJson, edits.slice(reset + 1));
}

async function reviewOf(
  flow: FlowJson,
  current: FlowVersion | undefined,
  inFlight: InFlight,
  send: Send,
  signal: AbortSignal,
): Promise<Review> {
  const preview = async (until?: AbortSignal) =>
    toItsEnd((await send({ inFlight, dryRun: true }, until)) as Previewed, until);
  const changes = current ? differencesBetween(current.flow as FlowJson, flow) : [];
  const latest =
    current && changes.length > 0 && (await api.get("/instances", { query: { flow: current.key, limit: 1 }, signal }));
  return {
    ...(await preview(signal)),
    inFlight,
    flow,
    current,
    changes,
    rehearsable: latest && latest.items.length > 0 ? { flow } : undefined,
    authors: [],
    isStale: false,
    touches: [],
    previewAgain: () => preview(),
    publish: () => send({ inFlight, dryRun: false }) as Promise<Published>,
  };
}
