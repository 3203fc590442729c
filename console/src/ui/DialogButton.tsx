import { useState, type ReactNode } from "react";

interface Props {
  className?: string;
  label?: string;
  disabled?: boolean;
  dialog: (close: () => void) => ReactNode;
  children: ReactNode;
}

export function DialogButton({ className, label, disabled, dialog, children }: Props) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" className={className} aria-label={label} disabled={disabled} onClick={() => setOpen(true)}>
        {children}
      </button>
      {open && dialog(() => setOpen(false))}
    </>
  );
}
