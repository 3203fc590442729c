import { useQuery } from "@tanstack/react-query";
import { api } from "../../api/client";
import type { Review } from "../sources";

const LOOK_MILLIS = 300;

export type Content = NonNullable<Review["rehearsable"]>;

/** Rehearses the content on the latest instances that are at least so old, and follows that until it is done. */
export function useRehearsal(key: string, content: Content, ageMillis: number) {
  const begun = useQuery({
    queryKey: ["rehearse", key, content, ageMillis],
    queryFn: ({ signal }) => {
      const instances = ageMillis > 0 ? { startedBefore: new Date(Date.now() - ageMillis).toISOString() } : undefined;
      return api.post("/flows/{key}/rehearsals", { path: { key }, body: { ...content, instances }, signal });
    },
    staleTime: "static",
    gcTime: 0,
  });
  const id = begun.data?.id ?? "";
  const followed = useQuery({
    queryKey: ["rehearsal", key, id],
    queryFn: ({ signal }) => api.get("/flows/{key}/rehearsals/{id}", { path: { key, id }, signal }),
    enabled: begun.data?.state === "running",
    refetchInterval: ({ state }) => state.data?.state !== "done" && LOOK_MILLIS,
    gcTime: 0,
  });
  return { rehearsal: followed.data ?? begun.data, error: begun.error ?? followed.error };
}
