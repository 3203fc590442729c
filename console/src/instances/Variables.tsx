import { Pencil, Plus } from "lucide-react";
import type { Instance } from "../api/types";
import { DialogButton } from "../ui/DialogButton";
import { Panel } from "../ui/Page";
import { ShownValue } from "../ui/ShownValue";
import { VariableDialog } from "./VariableDialog";

export function Variables({ instance }: { instance: Instance }) {
  const variables = Object.entries(instance.variables);
  const isLive = instance.endedAt === null;
  return (
    <Panel
      title="Variables"
      actions={
        isLive && (
          <DialogButton
            detached
            needs="operator"
            className="small"
            label="Add a variable"
            dialog={(close) => <VariableDialog instance={instance} onClose={close} />}
          >
            <Plus /> Add
          </DialogButton>
        )
      }
    >
      {variables.length === 0 && <p className="muted">It has none.</p>}
      <ul className="variables">
        {variables.map(([name, value]) => (
          <li key={name}>
            <span className="muted">{name}</span>
            <ShownValue value={value} />
            {isLive && (
              <DialogButton
                detached
                needs="operator"
                className="icon"
                label={`Edit ${name}`}
                dialog={(close) => <VariableDialog instance={instance} existing={name} onClose={close} />}
              >
                <Pencil />
              </DialogButton>
            )}
          </li>
        ))}
      </ul>
    </Panel>
  );
}
