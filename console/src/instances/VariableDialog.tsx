import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../api/client";
import { ifGone } from "../api/errors";
import { instanceQuery } from "../api/queries";
import type { Instance } from "../api/types";
import { at, equal, type Json } from "../model/json";
import { STEP_KINDS, STEP_TYPES } from "../steps/kinds";
import { ActionDialog } from "../ui/Dialog";
import { steps } from "../ui/format";
import { JsonField, readJson } from "../ui/JsonField";
import { Notice } from "../ui/Notice";
import { ShownValue } from "../ui/ShownValue";

const COMPUTE_INPUT: string[] = STEP_TYPES.filter((type) => STEP_KINDS[type].keepsInput);

interface Props {
  instance: Instance;
  existing?: string;
  onClose: () => void;
}

/** It sends the one variable, and only if that is still as its author saw it. */
export function VariableDialog({ instance: { id, variables, waits }, existing, onClose }: Props) {
  const valueIn = (all: Instance["variables"]) => (existing === undefined ? undefined : at(all as Json, existing));
  const [seen, setSeen] = useState(valueIn(variables));
  const [typedName, setName] = useState("");
  const [text, setText] = useState(indented(seen));
  const [removes, setRemoves] = useState(false);
  const [recomputeWaits, setRecomputeWaits] = useState(false);
  const current = valueIn(useQuery(instanceQuery(id)).data?.variables ?? variables);
  const computing = [
    ...new Set(
      waits
        .filter(({ type, timers, events }) => COMPUTE_INPUT.includes(type) || timers.length + events.length > 0)
        .map(({ step }) => step),
    ),
  ];

  async function save() {
    const name = existing ?? typedName.trim();
    const change = removes ? { unset: [name] } : { set: { [name]: readJson("The value", text) } };
    const expectation = seen === undefined ? { expectUnset: [name] } : { expect: { [name]: seen } };
    await api
      .patch("/instances/{id}/variables", { path: { id }, body: { ...change, ...expectation, recomputeWaits } })
      .catch(ifGone("This instance has ended, so its variables can no longer be changed."));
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
          <input required pattern=".*\S.*" value={typedName} onChange={({ target }) => setName(target.value)} />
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
      {!equal(seen, current) && (
        <Notice tone="warn">
          <div className="fields">
            {current === undefined ? (
              "It has been removed since you opened it."
            ) : (
              <>
                It has changed since you opened it, to: <ShownValue value={current} />
              </>
            )}
            <span className="actions">
              {current !== undefined && (
                <button
                  type="button"
                  className="small"
                  onClick={() => {
                    setSeen(current);
                    setText(indented(current));
                  }}
                >
                  Edit that instead
                </button>
              )}
              <button type="button" className="small" onClick={() => setSeen(current)}>
                Keep mine
              </button>
            </span>
          </div>
        </Notice>
      )}
      {existing !== undefined && (
        <label className="check">
          <input type="checkbox" checked={removes} onChange={({ target }) => setRemoves(target.checked)} /> Remove this
          variable
        </label>
      )}
      {computing.length > 0 && (
        <div className="field">
          <label className="check">
            <input
              type="checkbox"
              checked={recomputeWaits}
              onChange={({ target }) => setRecomputeWaits(target.checked)}
            />{" "}
            Apply it to the waiting steps too
          </label>
          <span className="hint">
            {recomputeWaits
              ? "They compute their input, timers and event keys again. A timer whose new time has passed fires at once."
              : `Otherwise the input, timers and event keys stay as they were computed on entering ${steps(computing)}.`}
          </span>
        </div>
      )}
    </ActionDialog>
  );
}

function indented(value: Json | undefined): string {
  return value === undefined ? "" : JSON.stringify(value, null, 2);
}
