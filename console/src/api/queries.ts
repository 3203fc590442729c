import { MutationCache, QueryClient, queryOptions } from "@tanstack/react-query";
import { toast } from "../ui/Toasts";
import { allPages, api } from "./client";
import { hasCode } from "./errors";

export const LARGEST_PAGE = 1_000;

/** How often a view asks again, by what its question costs the store. */
export const REFRESH = { cheap: 2_000, costly: 15_000 };

export const queryClient: QueryClient = new QueryClient({
  defaultOptions: {
    // The server is often on the same machine, which the browser's idea of being online says nothing about.
    queries: { retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
  mutationCache: new MutationCache({
    onSettled: refreshViews,
    onError(error, _variables, _context, mutation) {
      if (!mutation.meta?.showsFailure) toast(error.message, "bad");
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
