import { useState, type ReactNode } from "react";
import type { Role } from "../api/types";
import { useMay } from "../shell/session";
import { detach } from "./DetachedDialog";

interface Props {
  /** Without this role there is no button. */
  needs?: Role;
  className?: string;
  label?: string;
  disabled?: boolean;
  /** The dialog keeps what it was opened with, and stays even if this button goes. It gets no context of the view. */
  detached?: boolean;
  dialog: (close: () => void) => ReactNode;
  children: ReactNode;
}

export function DialogButton({ needs, className, label, disabled, detached, dialog, children }: Props) {
  const [open, setOpen] = useState(false);
  const may = useMay(needs ?? "viewer");
  if (needs && !may) return null;
  return (
    <>
      <button
        type="button"
        className={className}
        aria-label={label}
        disabled={disabled}
        onClick={() => (detached ? detach(dialog) : setOpen(true))}
      >
        {children}
      </button>
      {open && dialog(() => setOpen(false))}
    </>
  );
}
