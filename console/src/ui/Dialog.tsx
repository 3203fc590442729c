import { X } from "lucide-react";
import { useId, type ReactNode } from "react";
import { IconButton } from "./IconButton";
import { Notice } from "./Notice";
import { Failure } from "./States";
import { useAction } from "./useAction";

interface DialogProps {
  title: string;
  onClose: () => void;
  wide?: boolean;
  children: ReactNode;
}

function showModal(dialog: HTMLDialogElement | null) {
  dialog?.showModal();
  dialog?.querySelector<HTMLElement>(".dialog-body input, .dialog-body .cm-content")?.focus();
  // Closing it, and not just removing it, gives the focus back.
  return () => dialog?.close();
}

/** Open for as long as it is rendered. */
export function Dialog({ title, onClose, wide = false, children }: DialogProps) {
  const titleId = useId();
  return (
    <dialog ref={showModal} className={wide ? "wide" : undefined} aria-labelledby={titleId} onCancel={onClose}>
      <div className="dialog-head">
        <h2 id={titleId}>{title}</h2>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </div>
      {children}
    </dialog>
  );
}

interface ActionProps extends DialogProps {
  action: string;
  danger?: boolean;
  /** Why it cannot be done any more. */
  obstacle?: string;
  run: () => Promise<unknown>;
}

/** Asks before it does something. It closes on success, and on failure keeps what was typed. */
export function ActionDialog({ action, danger = false, obstacle, run, children, ...dialog }: ActionProps) {
  const { start, isPending, error } = useAction(() => run().then(dialog.onClose), { showsFailure: true });
  return (
    <Dialog {...dialog}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          start();
        }}
      >
        <div className="dialog-body">
          {children}
          {obstacle === undefined ? error && <Failure error={error} /> : <Notice tone="warn">{obstacle}</Notice>}
        </div>
        <div className="dialog-foot">
          <button type="button" onClick={dialog.onClose}>
            Back
          </button>
          <button className={danger ? "danger" : "primary"} disabled={obstacle !== undefined} aria-disabled={isPending}>
            {action}
          </button>
        </div>
      </form>
    </Dialog>
  );
}
