import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { api } from "../api/client";
import { REFRESH } from "../api/queries";
import type { HistoryEvent } from "../api/types";

const PAGE_SIZE = 500;

interface Read {
  /** The pages that have a page after them, and so never change. */
  full: HistoryEvent[];
  cursor: string | undefined;
  events: HistoryEvent[];
  hasMore: boolean;
}

export type History = ReturnType<typeof useHistory>;

/** An instance's history from its beginning. Only the last page is read again. */
export function useHistory(id: string, isLive: boolean) {
  const [wanted, setWanted] = useState(PAGE_SIZE);
  const query = useQuery({
    queryKey: ["history", id],
    queryFn: async ({ client, queryKey }): Promise<Read> => {
      let { full, cursor } = client.getQueryData<Read>(queryKey) ?? { full: [], cursor: undefined };
      for (;;) {
        const { items, next } = await api.get("/instances/{id}/history", {
          path: { id },
          query: { cursor, limit: PAGE_SIZE },
        });
        const events = [...full, ...items];
        if (next === null || events.length >= wanted) return { full, cursor, events, hasMore: next !== null };
        [full, cursor] = [events, next];
      }
    },
    refetchInterval: ({ state }) => isLive && !state.data?.hasMore && REFRESH.cheap,
    gcTime: 0,
  });
  const { refetch } = query;
  useEffect(() => void refetch({ cancelRefetch: true }), [refetch, isLive, wanted]);
  return { query, events: query.data?.events, more: () => setWanted(2 * wanted) };
}
