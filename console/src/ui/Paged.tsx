import { ChevronLeft, ChevronRight } from "lucide-react";
import { useEffect, useEffectEvent, useRef, type ReactNode } from "react";
import { useLocation } from "react-router";
import { count } from "./format";
import { Loading } from "./States";
import { useFilters, type Kept } from "./useFilters";

interface Props<T> {
  page: { items: T[]; next: string | null };
  /** The page is still that of the last address. */
  isOld?: boolean;
  /** How many all pages have, if that is known. */
  total?: number;
  /** What one item is called. */
  noun: string;
  empty: ReactNode;
  children: (items: T[]) => ReactNode;
}

/** One page of a list, under the ways to the others. Cursors only lead on, so the browser's history keeps the way back. */
export function Paged<T>({ page: { items, next }, isOld = false, total, noun, empty, children }: Props<T>) {
  const filters = useFilters();
  const cursor = filters.get("cursor");
  const earlier = (useLocation().state as Kept)?.earlierCursors ?? [];
  const back = (replace: boolean) =>
    filters.set({ cursor: earlier.at(-1) }, { state: { earlierCursors: earlier.slice(0, -1) }, replace });
  const isPastTheEnd = !isOld && cursor !== undefined && items.length === 0 && next === null;
  const leave = useEffectEvent(() => back(true));
  useEffect(() => {
    if (isPastTheEnd) leave();
  }, [isPastTheEnd, cursor]);

  const pager = useRef<HTMLDivElement>(null);
  useEffect(() => {
    pager.current?.closest("main")?.scrollTo(0, 0);
  }, [cursor]);

  const isWhole = cursor === undefined && next === null;
  const all = isWhole && !isOld ? items.length : total;
  if (items.length === 0 && next === null) return isWhole && !isOld ? empty : <Loading />;
  return (
    <>
      <div ref={pager} className="pager">
        <span className="muted">{all !== undefined && count(all, noun)}</span>
        {!isWhole && (
          <>
            <button aria-disabled={cursor === undefined} onClick={() => cursor !== undefined && back(false)}>
              <ChevronLeft /> {cursor === undefined || earlier.length > 0 ? "Previous page" : "First page"}
            </button>
            <button
              aria-disabled={next === null}
              onClick={() =>
                next !== null &&
                !isOld &&
                filters.set({ cursor: next }, { state: { earlierCursors: [...earlier, cursor ?? ""] } })
              }
            >
              Next page <ChevronRight />
            </button>
          </>
        )}
      </div>
      {children(items)}
    </>
  );
}
