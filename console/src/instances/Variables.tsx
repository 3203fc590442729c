import { Pencil, Plus } from "lucide-react";
import { useState } from "react";
import { api } from "../api/client";
import type { Instance } from "../api/types";
import { ActionDialog } from "../ui/Dialog";
import { DialogButton } from "../ui/DialogButton";
import { JsonField, readJson } from "../ui/JsonField";
import { Panel } from "../ui/Page";

const LONGEST_SHOWN = 2_000;

export function Variables({ instance }: { instance: Instance }) {
  const variables = Object.entries(instance.variables);
  const isLive = instance.endedAt === null;
  return (
    <Panel
      title="Variables"
      actions={
        isLive && (
          <DialogButton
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

function ShownValue({ value }: { value: unknown }) {
  const [isWhole, setWhole] = useState(false);
  const text = JSON.stringify(value, null, 2);
  return (
    <code className="value">
      {isWhole ? text : text.slice(0, LONGEST_SHOWN)}
      {!isWhole && text.length > LONGEST_SHOWN && (
        <button type="button" className="link" onClick={() => setWhole(true)}>
          … show all
        </button>
      )}
    </code>
  );
}

/** It sends the one variable, so that the others stay exactly as they are. */
function VariableDialog({
  instance: { id, variables },
  existing,
  onClose,
}: {
  instance: Instance;
  existing?: string;
  onClose: () => void;
}) {
  const [name, setName] = useState(existing ?? "");
  const [text, setText] = useState(existing === undefined ? "" : JSON.stringify(variables[existing], null, 2));
  const [removes, setRemoves] = useState(false);

  function save() {
    if (existing === undefined && Object.hasOwn(variables, name))
      throw new Error(`There already is a variable ${name}.`);
    const body = removes ? { unset: [name] } : { set: { [name]: readJson("The value", text) } };
    return api.patch("/instances/{id}/variables", { path: { id }, body });
  }

  return (
    <ActionDialog
      title={existing === undefined ? "Add a variable" : `Edit ${existing}`}
      action={removes ? "Remove" : "Save"}
      danger={removes}
      run={save}
      onClose={onClose}
    >
      {existing === undefined && (
        <label className="field">
          <span className="label">Name</span>
          <input required value={name} onChange={({ target }) => setName(target.value)} />
        </label>
      )}
      {!removes && (
        <JsonField
          label="Value"
          text={text}
          onChange={setText}
          placeholder='"text", 250.00, true, [1, 2] or {"a": 1}'
        />
      )}
      {existing !== undefined && (
        <label className="check">
          <input type="checkbox" checked={removes} onChange={({ target }) => setRemoves(target.checked)} /> Remove this
          variable
        </label>
      )}
    </ActionDialog>
  );
}
