import { api } from "../api/client";
import type { KeptEvent } from "../api/types";
import { ActionDialog } from "../ui/Dialog";
import { DialogButton } from "../ui/DialogButton";

export function Withdraw({ event: { id, type, key } }: { event: KeptEvent }) {
  const withdraw = () => api.delete("/kept-events/{id}", { path: { id } });
  return (
    <DialogButton
      detached
      needs="operator"
      className="small"
      dialog={(close) => (
        <ActionDialog title="Withdraw this event?" action="Withdraw it" danger run={withdraw} onClose={close}>
          <p>
            No wait will take the event <code>{type}</code>
            {key !== null && (
              <>
                {" "}
                with the key <code>{key}</code>
              </>
            )}
            . This cannot be undone.
          </p>
        </ActionDialog>
      )}
    >
      Withdraw
    </DialogButton>
  );
}
