import { queryOptions, useQuery } from "@tanstack/react-query";
import { api } from "../api/client";
import type { Role } from "../api/types";
import { author } from "../ui/preferences";
import { useStore } from "../ui/store";

const INCLUDED: Record<Role, Role[]> = {
  viewer: [],
  assignee: [],
  worker: ["assignee"],
  editor: ["viewer"],
  operator: ["viewer", "worker", "assignee"],
  admin: ["viewer", "worker", "assignee", "editor", "operator"],
};

export const sessionQuery = queryOptions({
  queryKey: ["access"],
  queryFn: () => api.get("/session", {}),
  refetchOnMount: false,
});

/** The token's name or, where the server needs no token, the one that was chosen here. */
export function useName(): string {
  const chosen = useStore(author);
  return useQuery(sessionQuery).data?.name ?? chosen;
}

/** Only for leaving out what would be refused: the server decides. */
export function useMay(role: Role): boolean {
  return useQuery(sessionQuery).data?.roles.some((own) => own === role || INCLUDED[own].includes(role)) ?? false;
}
