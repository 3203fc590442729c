import { useState } from "react";
import { NavigationType, useLocation, useNavigationType, useSearchParams, type NavigateOptions } from "react-router";

/** A view's filters and page, kept in its address. */
export function useFilters() {
  const [params, setParams] = useSearchParams();
  return {
    get: (name: string) => params.get(name) ?? undefined,
    isEmpty: [...params.keys()].every((name) => name === "cursor"),
    /** An empty value removes its filter. Any change goes back to the first page. */
    set: (changes: Record<string, string | undefined>, options?: NavigateOptions) => {
      const merged: Record<string, string | undefined> = { ...Object.fromEntries(params), cursor: "", ...changes };
      setParams(
        Object.entries(merged).filter((entry): entry is [string, string] => Boolean(entry[1])),
        options,
      );
    },
    clear: () => {
      setParams({});
    },
  };
}

/** What is typed into a filter. It follows the address, except where that was only replaced, as typing may do. */
export function useTyped<T>(inAddress: T) {
  const { key } = useLocation();
  const wasReplaced = useNavigationType() === NavigationType.Replace;
  const [seenKey, setSeenKey] = useState(key);
  const [typed, setTyped] = useState(inAddress);
  if (key !== seenKey) {
    setSeenKey(key);
    if (!wasReplaced) setTyped(inAddress);
  }
  return [typed, setTyped] as const;
}
