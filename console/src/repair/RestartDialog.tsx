import { useState } from "react";
import { useNavigate } from "react-router";
import { api } from "../api/client";
import type { Instance } from "../api/types";
import { ActionDialog } from "../ui/Dialog";
import { links } from "../ui/links";
import { Notice } from "../ui/Notice";
import { Loaded } from "../ui/States";
import { StepChooser } from "./StepChooser";
import { useCurrentFlow } from "./useCurrentFlow";

export function RestartDialog({ instance, onClose }: { instance: Instance; onClose: () => void }) {
  const navigate = useNavigate();
  const current = useCurrentFlow(instance.flow);
  const [at, setAt] = useState("");
  async function restart() {
    const body = { at: at || undefined };
    const { id } = await api.post("/instances/{id}/restart", { path: { id: instance.id }, body });
    await navigate(links.instance(id));
  }
  return (
    <ActionDialog title="Restart this instance?" action="Restart it" wide run={restart} onClose={onClose}>
      <p>
        A new instance starts on the current version, with the variables that this one had{" "}
        {at ? `on reaching ${at}` : "at first"}. The steps from there on are done again.
      </p>
      {instance.restartedAs && <Notice tone="warn">It has been restarted before.</Notice>}
      <Loaded query={current}>
        {(flow) => <StepChooser label="At" none="The beginning" flow={flow} value={at} onChange={setAt} />}
      </Loaded>
    </ActionDialog>
  );
}
