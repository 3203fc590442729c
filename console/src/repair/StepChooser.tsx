import { useMemo } from "react";
import { Diagram } from "../diagram/Diagram";
import type { Markings } from "../diagram/graph";
import type { FlowJson } from "../model/flow";
import { stepIds } from "../model/nesting";

interface Props {
  label: string;
  flow: FlowJson;
  /** Where the instances stand now. */
  from?: string;
  /** Empty while none is chosen. */
  value: string;
  /** What it means to choose none, if that is allowed. */
  none?: string;
  onChange: (step: string) => void;
}

/** A step is chosen on the diagram or, for a keyboard, from the list above it. */
export function StepChooser({ label, flow, from, value, none, onChange }: Props) {
  const ids = stepIds(flow);
  const markings = useMemo(
    (): Markings => ({
      step: (id) => {
        if (id === value) return { look: "added", tags: [{ tone: "good", text: "To here", meaning: "chosen" }] };
        return id === from ? { look: "current", tags: [{ tone: "info", text: "From", meaning: "waiting here" }] } : {};
      },
    }),
    [from, value],
  );
  return (
    <>
      <label className="field">
        <span className="label">{label}</span>
        <select required={none === undefined} value={value} onChange={({ target }) => onChange(target.value)}>
          <option value="">{none ?? "Choose a step on the diagram"}</option>
          {ids.map((id) => (
            <option key={id}>{id}</option>
          ))}
        </select>
      </label>
      <div className="step-chooser">
        <Diagram flow={flow} markings={markings} focus={from} onOpen={(id) => ids.includes(id) && onChange(id)} />
      </div>
    </>
  );
}
