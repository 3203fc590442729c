import { useSearchParams } from "react-router";

/** A view's filters and page, kept in its address. */
export function useFilters() {
  const [params, setParams] = useSearchParams();
  return {
    get: (name: string) => params.get(name) ?? undefined,
    isEmpty: [...params.keys()].every((name) => name === "cursor"),
    /** An empty value removes its filter. Any change goes back to the first page. */
    set: (changes: Record<string, string | undefined>) => {
      const merged: Record<string, string | undefined> = { ...Object.fromEntries(params), cursor: "", ...changes };
      setParams(Object.entries(merged).filter((entry): entry is [string, string] => Boolean(entry[1])));
    },
    clear: () => {
      setParams({});
    },
  };
}
