import { useEffect, useState } from "react";
import { addressOf } from "./client";
import { flowQuery, metricsQuery, queryClient } from "./queries";
import type { Flow, FlowMetrics } from "./types";

const RECONNECT_MILLIS = 2_000;

export interface Live {
  editors: string[];
  /** Goes up whenever the draft may have changed. */
  draftNews: number;
}

/**
 * Keeps the flow's state and counts current. A hidden tab lets go of its stream, since a browser has only six
 * connections to a server for all its tabs.
 */
export function useFlowStream(key: string): Live {
  const [live, setLive] = useState<Live>({ editors: [], draftNews: 0 });

  useEffect(() => {
    let source: EventSource | undefined;
    let retry: number | undefined;
    const draftChanged = () => setLive((before) => ({ ...before, draftNews: before.draftNews + 1 }));
    const on = (name: string, take: (data: unknown) => void) =>
      source?.addEventListener(name, ({ data }: MessageEvent<string>) => take(JSON.parse(data)));

    function disconnect() {
      source?.close();
      clearTimeout(retry);
    }

    function connect() {
      disconnect();
      if (document.hidden) return;
      source = new EventSource(addressOf("/flows/{key}/stream", { path: { key } }));
      source.onopen = draftChanged;
      source.onerror = () => {
        // A stream cannot tell why it failed. A request can, and shows it.
        void queryClient.invalidateQueries(flowQuery(key));
        disconnect();
        retry = window.setTimeout(connect, RECONNECT_MILLIS);
      };
      on("draft", draftChanged);
      on("editors", (data) => setLive((before) => ({ ...before, ...(data as Pick<Live, "editors">) })));
      on("state", (data) => queryClient.setQueryData(flowQuery(key).queryKey, data as Flow));
      on("counts", (data) => queryClient.setQueryData(metricsQuery(key).queryKey, data as FlowMetrics));
    }

    connect();
    document.addEventListener("visibilitychange", connect);
    return () => {
      document.removeEventListener("visibilitychange", connect);
      disconnect();
    };
  }, [key]);

  return live;
}
