import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { api } from "../api/client";
import { LARGEST_PAGE, REFRESH } from "../api/queries";
import type { HistoryEvent } from "../api/types";
import { show } from "../model/json";

const LONGEST_VALUE = 300;

/** A long history is shown as it comes in, this many pages at a time. */
const PAGES_AT_ONCE = 10;

interface Read {
  events: HistoryEvent[];
  /** Where the last page begins, in `events` and on the server. Only that page is read again. */
  settled: number;
  cursor: string | undefined;
  isWhole: boolean;
}

export type History = ReturnType<typeof useHistory>;

/** All of an instance's history, with long values cut short. */
export function useHistory(id: string, isLive: boolean) {
  const query = useQuery({
    queryKey: ["history", id],
    queryFn: async ({ client, queryKey, signal }): Promise<Read> => {
      let read = client.getQueryData<Read>(queryKey) ?? { events: [], settled: 0, cursor: undefined, isWhole: false };
      for (let pages = 0; pages < PAGES_AT_ONCE; pages++) {
        const { items, next } = await api.get("/instances/{id}/history", {
          path: { id },
          query: { cursor: read.cursor, limit: LARGEST_PAGE },
          signal,
        });
        const hasGrown = read.settled + items.length > read.events.length;
        const events = hasGrown ? [...read.events.slice(0, read.settled), ...items.map(shortened)] : read.events;
        if (next === null) return { ...read, events, isWhole: true };
        read = { events, settled: events.length, cursor: next, isWhole: false };
      }
      return read;
    },
    refetchInterval: ({ state }) => (state.data?.isWhole === false && !state.error ? 1 : isLive && REFRESH.cheap),
    structuralSharing: false,
    gcTime: 0,
  });
  const { refetch } = query;
  useEffect(() => void refetch({ cancelRefetch: true }), [refetch, isLive]);
  return query;
}

function shortened(event: HistoryEvent): HistoryEvent {
  const cut = (value: unknown) =>
    show(value).length > LONGEST_VALUE ? `${show(value).slice(0, LONGEST_VALUE)}…` : value;
  return { ...event, data: Object.fromEntries(Object.entries(event.data).map(([name, value]) => [name, cut(value)])) };
}
