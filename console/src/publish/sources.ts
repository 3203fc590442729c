import { api } from "../api/client";
import { LARGEST_PAGE } from "../api/queries";
import type { DraftEdit, InFlight, Previewed, Published } from "../api/types";

/** What a publish would do, and the way to do exactly that. */
export interface Review extends Previewed {
  authors: string[];
  isStale: boolean;
  /** The latest of the draft's edits, oldest first. */
  edits: DraftEdit[];
  publish(): Promise<Published>;
}

/** Content that can become a flow's next version. */
export interface Source {
  key: string;
  title: string;
  action: string;
  review(inFlight: InFlight, signal: AbortSignal): Promise<Review>;
}

export function draftSource(key: string): Source {
  const path = { key };
  return {
    key,
    title: "Publish the draft",
    action: "Publish",
    async review(inFlight, signal) {
      const preview = await api.post("/flows/{key}/draft/publish", {
        path,
        query: { inFlight, dryRun: true },
        body: {},
        signal,
      });
      if (!("revision" in preview)) throw new Error("The server gave no preview");
      const { revision, stale } = preview;
      const query = { cursor: Math.max(0, revision - LARGEST_PAGE), limit: LARGEST_PAGE };
      const { items } = await api.get("/flows/{key}/draft/history", { path, query, signal });
      const sincePublished = items.slice(
        items.findLastIndex(({ kind }) => kind === "published" || kind === "discarded") + 1,
      );
      return {
        ...preview,
        isStale: stale,
        edits: sincePublished.filter((edit) => edit.revision <= revision),
        publish: () =>
          api.post("/flows/{key}/draft/publish", {
            path,
            query: { inFlight },
            body: { revision },
          }) as Promise<Published>,
      };
    },
  };
}

export function versionSource(key: string, version: number): Source {
  const request = { path: { key }, body: { version } };
  return {
    key,
    title: `Roll back to version ${version}`,
    action: "Roll back",
    review: async (inFlight, signal) => ({
      ...((await api.post("/flows/{key}/rollback", {
        ...request,
        query: { inFlight, dryRun: true },
        signal,
      })) as Previewed),
      authors: [],
      isStale: false,
      edits: [],
      publish: () => api.post("/flows/{key}/rollback", { ...request, query: { inFlight } }) as Promise<Published>,
    }),
  };
}
