import { useState, type ReactNode } from "react";
import type { Role } from "../api/types";
import { useMay } from "../shell/session";

interface Props {
  /** Without this role there is no button. */
  needs?: Role;
  className?: string;
  label?: string;
  disabled?: boolean;
  dialog: (close: () => void) => ReactNode;
  children: ReactNode;
}

export function DialogButton({ needs, className, label, disabled, dialog, children }: Props) {
  const [open, setOpen] = useState(false);
  const may = useMay(needs ?? "viewer");
  if (needs && !may) return null;
  return (
    <>
      <button type="button" className={className} aria-label={label} disabled={disabled} onClick={() => setOpen(true)}>
        {children}
      </button>
      {open && dialog(() => setOpen(false))}
    </>
  );
}
