import { MutationCache, QueryClient, queryOptions } from "@tanstack/react-query";
import { plainly } from "../ui/format";
import { toast } from "../ui/Toasts";
import { allPages, api, outage } from "./client";
import { hasCode } from "./errors";

export const LARGEST_PAGE = 1_000;

/** How often a view asks again, by what its question costs the store. */
export const REFRESH = { cheap: 2_000, lists: 5_000, costly: 15_000 };

export const queryClient: QueryClient = new QueryClient({
  defaultOptions: {
    // The server is often on the same machine, which the browser's idea of being online says nothing about.
    queries: { retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
  mutationCache: new MutationCache({
    onSettled: refreshViews,
    onError(error, _variables, _context, mutation) {
      if (!mutation.meta?.showsFailure)
        toast(plainly(error.message), "bad", hasCode(error, "unavailable") ? outage : undefined);
    },
  }),
});

export function refreshViews(): void {
  void queryClient.invalidateQueries();
}

export const flowsQuery = queryOptions({
  queryKey: ["flows"],
  queryFn: () => allPages((cursor) => api.get("/flows", { query: { cursor, limit: LARGEST_PAGE } })),
});

/** Null for a flow that has a draft but no version yet. */
export const flowQuery = (key: string) =>
  queryOptions({
    queryKey: ["flow", key],
    queryFn: () =>
      api.get("/flows/{key}", { path: { key } }).catch(async (error: unknown) => {
        if (!hasCode(error, "not-found")) throw error;
        await api.get("/flows/{key}/draft", { path: { key } });
        return null;
      }),
  });

export const metricsQuery = (key: string) =>
  queryOptions({
    queryKey: ["metrics", key],
    queryFn: () => api.get("/flows/{key}/metrics", { path: { key } }),
  });

export const versionQuery = (key: string, version: number) =>
  queryOptions({
    queryKey: ["version", key, version],
    queryFn: () => api.get("/flows/{key}/versions/{version}", { path: { key, version } }),
  });

/** It reads the held instances, so a view asks only while the flow is stopped. */
export const heldQuery = (key: string) =>
  queryOptions({
    queryKey: ["held", key],
    queryFn: ({ signal }) => api.get("/flows/{key}/held", { path: { key }, signal }),
    refetchInterval: ({ state }) => ((state.data?.instances ?? 0) > LARGEST_PAGE ? REFRESH.costly : REFRESH.cheap),
    gcTime: 0,
  });

export const instanceQuery = (id: string) =>
  queryOptions({ queryKey: ["instance", id], queryFn: () => api.get("/instances/{id}", { path: { id } }) });
