import { ChevronRight, ChevronsLeft } from "lucide-react";
import type { ReactNode } from "react";
import { useFilters } from "./useFilters";

/** Each page has an address, so the browser's Back is the way to the one before. */
export function Pager({ next, children }: { next: string | null; children?: ReactNode }) {
  const filters = useFilters();
  return (
    <div className="pager">
      <span className="muted">{children}</span>
      <button disabled={filters.get("cursor") === undefined} onClick={() => filters.set({})}>
        <ChevronsLeft /> First page
      </button>
      <button disabled={next === null} onClick={() => filters.set({ cursor: next ?? "" })}>
        Next page <ChevronRight />
      </button>
    </div>
  );
}
