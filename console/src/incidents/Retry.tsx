import { RotateCw } from "lucide-react";
import { api } from "../api/client";
import { ActionButton } from "../ui/ActionButton";
import { ActionDialog } from "../ui/Dialog";
import { DialogButton } from "../ui/DialogButton";
import { count } from "../ui/format";
import { toast } from "../ui/Toasts";

interface Props {
  label: string;
  incidents: number;
  filters: { flow?: string; step?: string; cause?: string };
  /** When the latest of them opened, if that is known. */
  latest: string | undefined;
}

/** Retries the incidents that were counted, and none that has opened since. */
export function RetryMany({ label, incidents, filters, latest }: Props) {
  async function retry() {
    const openedBefore = latest && new Date(Date.parse(latest) + 1).toJSON();
    const { retried } = await api.post("/incidents/retry", { body: { ...filters, openedBefore } });
    toast(`${count(retried, "incident")} retried.`);
  }
  return (
    <DialogButton
      detached
      needs="operator"
      dialog={(close) => (
        <ActionDialog title={`Retry ${count(incidents, "incident")}?`} action="Retry" run={retry} onClose={close}>
          <p>Each step is tried again, with fresh attempts. Where the cause is still there, a new incident opens.</p>
        </ActionDialog>
      )}
    >
      <RotateCw /> {label}
    </DialogButton>
  );
}

export function RetryOne({ id }: { id: string }) {
  return (
    <ActionButton needs="operator" className="small" run={() => api.post("/incidents/{id}/retry", { path: { id } })}>
      <RotateCw /> Retry
    </ActionButton>
  );
}
