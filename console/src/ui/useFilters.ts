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

/** What the browser's history keeps beside an address. */
export type Kept = { earlierCursors?: string[]; asTyped?: boolean } | null;

/** For an address that is made of what is typed. It is shown a moment later, by when more may have been typed. */
export const AS_TYPED = { state: { asTyped: true } satisfies Kept };

/** What is typed into a filter. It follows the address, except where typing has replaced or made that. */
export function useTyped<T>(inAddress: T) {
  const location = useLocation();
  const how = useNavigationType();
  const wasTyped = how === NavigationType.Replace || (how === NavigationType.Push && (location.state as Kept)?.asTyped);
  const [seenKey, setSeenKey] = useState(location.key);
  const [typed, setTyped] = useState(inAddress);
  if (location.key !== seenKey) {
    setSeenKey(location.key);
    if (!wasTyped) setTyped(inAddress);
  }
  return [typed, setTyped] as const;
}
