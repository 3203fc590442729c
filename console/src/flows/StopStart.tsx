import { useQuery } from "@tanstack/react-query";
import { OctagonPause, Play } from "lucide-react";
import { api } from "../api/client";
import { heldQuery, metricsQuery, versionQuery } from "../api/queries";
import type { Flow, HeldWork } from "../api/types";
import { at, fieldsOf, show, type Json } from "../model/json";
import { ActionDialog } from "../ui/Dialog";
import { DialogButton } from "../ui/DialogButton";
import { count } from "../ui/format";

const WHEN_STOPPED: Record<string, string> = {
  hold: "creates an instance, which is held",
  "dead-letter": "is refused, and a broker's message goes to its dead-letter queue",
  drop: "is dropped for good",
};

export function StopStart({ flow }: { flow: Flow }) {
  const isRunning = flow.state === "running";
  return (
    <DialogButton
      detached
      needs="operator"
      className={isRunning ? "danger" : "good"}
      dialog={(close) => <Confirmation flow={flow} onClose={close} />}
    >
      {isRunning ? <OctagonPause /> : <Play />} {isRunning ? "Stop" : "Start"}
    </DialogButton>
  );
}

export function overdueTimers({ overdueTimers: timers, examined, instances }: HeldWork): string {
  if (timers === 0 && examined === instances) return "No timer is overdue.";
  const overdue = count(timers, "timer is overdue, and fires", "timers are overdue, and fire");
  return `${examined < instances ? "At least " : ""}${overdue} when the flow is started.`;
}

function Confirmation({ flow: { key, name, version, state }, onClose }: { flow: Flow; onClose: () => void }) {
  const stops = state === "running";
  const held = useQuery({ ...heldQuery(key), enabled: !stops }).data;
  const active = useQuery(metricsQuery(key)).data?.active;
  const content = useQuery(versionQuery(key, version)).data?.flow as Json | undefined;
  const instances = active === undefined ? "its instances" : count(active, "instance");
  const triggers = fieldsOf(at(content, "triggers")).filter(([, trigger]) => at(trigger, "event") !== undefined);
  return (
    <ActionDialog
      title={`${stops ? "Stop" : "Start"} ${name ?? key}?`}
      action={stops ? "Stop the flow" : "Start the flow"}
      danger={stops}
      run={() => api.post(stops ? "/flows/{key}/stop" : "/flows/{key}/start", { path: { key } })}
      onClose={onClose}
    >
      {stops ? (
        <ul className="points">
          <li>
            All work on {instances} halts until you start it again. No timer fires, and a step that is running may
            finish.
          </li>
          <li>Completions and awaited events are still accepted. What follows them is held.</li>
          <li>No instance can be started by hand.</li>
          {triggers.map(([id, trigger]) => (
            <li key={id}>
              An event <code>{show(at(trigger, "event"))}</code>{" "}
              {WHEN_STOPPED[show(at(trigger, "whenStopped") ?? "hold")]}.
            </li>
          ))}
        </ul>
      ) : (
        <ul className="points">
          <li>
            Work goes on, oldest first. {held && `${count(held.instances, "instance is", "instances are")} held now.`}
          </li>
          <li>
            Clocks have kept running. {held ? overdueTimers(held) : "Timers that fell due meanwhile fire at once."}
            {held?.overdueTimers !== 0 && " To avoid that, publish longer times first."}
          </li>
        </ul>
      )}
    </ActionDialog>
  );
}
