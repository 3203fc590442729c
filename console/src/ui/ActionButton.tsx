import type { ReactNode } from "react";
import type { Role } from "../api/types";
import { useMay } from "../shell/session";
import { useAction } from "./useAction";

interface Props {
  /** Without this role there is no button. */
  needs: Role;
  className?: string;
  run: () => Promise<unknown>;
  children: ReactNode;
}

/** Does something at once. By the second click of a double click it may have become its opposite, so that is ignored. */
export function ActionButton({ needs, className, run, children }: Props) {
  const { start, isPending } = useAction(run);
  return (
    useMay(needs) && (
      // A button that is really disabled would lose the focus.
      <button
        type="button"
        className={className}
        aria-disabled={isPending}
        onClick={({ detail }) => detail <= 1 && start()}
      >
        {children}
      </button>
    )
  );
}
