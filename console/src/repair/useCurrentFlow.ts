import { useQuery } from "@tanstack/react-query";
import { api } from "../api/client";
import { versionQuery } from "../api/queries";
import type { FlowJson } from "../model/flow";

/** The content of the flow's current version. */
export function useCurrentFlow(key: string) {
  return useQuery({
    queryKey: ["current version", key],
    queryFn: async ({ client, signal }) => {
      const { version } = await api.get("/flows/{key}", { path: { key }, signal });
      return (await client.query(versionQuery(key, version))).flow as FlowJson;
    },
  });
}
