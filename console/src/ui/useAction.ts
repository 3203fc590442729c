import { useMutation } from "@tanstack/react-query";
import { useRef } from "react";

/** A request that is not made again while it is under way. Its failure is a toast, unless the caller shows it. */
export function useAction(run: () => Promise<unknown>, { showsFailure = false } = {}) {
  // The mutation's own state follows a moment later, which a second click is quicker than.
  const isUnderWay = useRef(false);
  const { mutate, isPending, error } = useMutation({
    mutationFn: run,
    onSettled: () => (isUnderWay.current = false),
    meta: { showsFailure },
  });
  function start() {
    if (isUnderWay.current) return;
    isUnderWay.current = true;
    mutate();
  }
  return { start, isPending, error };
}
