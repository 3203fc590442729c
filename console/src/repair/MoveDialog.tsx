import { useState } from "react";
import { api } from "../api/client";
import { ifGone } from "../api/errors";
import type { Instance } from "../api/types";
import { titleOf } from "../instances/Standing";
import { isOfFlow, type FlowJson } from "../model/flow";
import { ActionDialog } from "../ui/Dialog";
import { VariableRows, variablesOf, type VariableRow } from "../ui/VariableRows";
import { StepChooser } from "./StepChooser";

const ENDED = "This instance has ended meanwhile.";

interface Place {
  /** What the server knows it by. */
  name: string;
  step: string;
  title: string;
}

/** Where a path can be taken from: the innermost waits, with incidents first, and then the scopes around them. */
function placesOf({ waits, heldAt }: Instance): Place[] {
  const byId = new Map(waits.map((wait) => [wait.id, wait]));
  const outer = new Set(waits.map(({ scopeId }) => scopeId));
  const rank = ({ id, incidentId }: Instance["waits"][number]) => (incidentId !== null ? 0 : outer.has(id) ? 2 : 1);
  const waiting = waits
    .filter(({ step, item, undoing }) => !isOfFlow(step) && item === null && undoing === null)
    .toSorted((one, other) => rank(one) - rank(other))
    .map((wait) => {
      const around = byId.get(wait.scopeId ?? "");
      const within = around && (around.item ?? around.undoing) !== null ? ` (${titleOf(around)})` : "";
      return { name: wait.id, step: wait.step, title: wait.step + within };
    });
  const notEntered = heldAt.filter((step) => !isOfFlow(step) && !waits.some((wait) => wait.step === step));
  return [...notEntered.map((step) => ({ name: step, step, title: step })), ...waiting];
}

function usePlace(instance: Instance, label: string) {
  const places = placesOf(instance);
  const [place, setPlace] = useState(places[0]);
  const field = places.length > 1 && (
    <label className="field">
      <span className="label">{label}</span>
      <select value={place?.name} onChange={({ target }) => setPlace(places[target.selectedIndex])}>
        {places.map(({ name, title }) => (
          <option key={name} value={name}>
            {title}
          </option>
        ))}
      </select>
    </label>
  );
  return [place, field] as const;
}

export function MoveDialog({ instance, flow, onClose }: { instance: Instance; flow: FlowJson; onClose: () => void }) {
  const [from, fromField] = usePlace(instance, "From");
  const [to, setTo] = useState("");
  const [variables, setVariables] = useState<VariableRow[]>([]);
  const move = async () =>
    api
      .post("/instances/{id}/move", {
        path: { id: instance.id },
        body: { from: from?.name, to, variables: variablesOf(variables) },
      })
      .catch(ifGone(ENDED));
  return (
    <ActionDialog title="Move to another step" action="Move it" wide run={move} onClose={onClose}>
      {fromField}
      <StepChooser label="To" flow={flow} from={from?.step} value={to} onChange={setTo} />
      <VariableRows label="Variables to set" rows={variables} onChange={setVariables} />
      <p className="hint">The wait ends with its incident, and the step is undone only if it may have taken effect.</p>
    </ActionDialog>
  );
}

export function SkipDialog({ instance, onClose }: { instance: Instance; onClose: () => void }) {
  const [place, placeField] = usePlace(instance, "Step");
  const [variables, setVariables] = useState<VariableRow[]>([]);
  const skip = async () =>
    api
      .post("/instances/{id}/skip", {
        path: { id: instance.id },
        body: { step: place?.name, variables: variablesOf(variables) },
      })
      .catch(ifGone(ENDED));
  return (
    <ActionDialog title={`Skip ${place?.step ?? "a step"}?`} action="Skip it" run={skip} onClose={onClose}>
      {placeField}
      <p>
        The step ends without being done, and the instance goes on to the next. Give any result that later steps need.
      </p>
      <VariableRows label="Variables to set" rows={variables} onChange={setVariables} />
    </ActionDialog>
  );
}
