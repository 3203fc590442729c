import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { api } from "../../api/client";
import type { Previewed } from "../../api/types";
import type { PlacedProblem } from "../forms/scope";
import { placedIn } from "../problems";
import type { Editor } from "../useEditor";

/** What a publish would warn of. There is no preview of a draft that has problems. */
export function useWarnings({ key, state: { saved, parts } }: Editor): PlacedProblem[] {
  const { revision, problems } = saved.draft;
  const isSound = problems.length === 0;
  const { data } = useQuery({
    queryKey: ["warnings", key, revision],
    queryFn: async ({ signal }) => {
      const query = { inFlight: "keep", dryRun: true } as const;
      const preview = await api.post("/flows/{key}/draft/publish", {
        path: { key },
        query,
        body: { revision },
        signal,
      });
      // A node of 0.1.0 answers without them.
      const { warnings = [] } = { ...(preview as Partial<Previewed>) };
      return { warnings, seen: saved.parts };
    },
    enabled: isSound,
    placeholderData: keepPreviousData,
    structuralSharing: false,
    staleTime: "static",
    gcTime: 0,
  });
  return useMemo(() => (data && isSound ? placedIn(parts, data.warnings, data.seen) : []), [data, isSound, parts]);
}
