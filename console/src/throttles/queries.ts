import { queryOptions } from "@tanstack/react-query";
import { allPages, api } from "../api/client";
import { LARGEST_PAGE } from "../api/queries";

export const throttlesQuery = queryOptions({
  queryKey: ["throttles"],
  queryFn: () => allPages((cursor) => api.get("/throttles", { query: { cursor, limit: LARGEST_PAGE } })),
});
