import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { FlowJson } from "../model/flow";
import { at, shownField } from "../model/json";
import { stepIds, stepOf } from "../model/nesting";
import { count } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Failure, Loading } from "../ui/States";
import { FILE_TYPES, readFlows, withUsableLayout } from "./files";

/** Reads the chosen file at once, and shows what is wrong with it or will work differently. */
export function FileField({ label, onRead }: { label: string; onRead: (flow: FlowJson | undefined) => void }) {
  const [chosen, setChosen] = useState(0);
  const reading = useMutation({
    mutationFn: ({ file, byLanes }: { file: File; byLanes: boolean }) => readFlows(file, byLanes),
    meta: { showsFailure: true },
  });
  const flows = reading.data?.flows ?? [];
  const flow = flows[chosen];
  const { file, byLanes = false } = reading.variables ?? {};

  function choose(among: FlowJson[], index: number) {
    setChosen(index);
    onRead(among[index] && withUsableLayout(among[index]));
  }

  function read(file: File | undefined, byLanes: boolean, index: number) {
    onRead(undefined);
    if (file) reading.mutate({ file, byLanes }, { onSuccess: ({ flows }) => choose(flows, index) });
    else reading.reset();
  }

  return (
    <>
      <label className="field">
        <span className="label">{label}</span>
        <input type="file" accept={FILE_TYPES} onChange={({ target }) => read(target.files?.[0], false, 0)} />
        <span className="hint">YAML, JSON, BPMN, DMN or a Kikwiflow process.</span>
      </label>
      {flows.length > 1 && (
        <label className="field">
          <span className="label">Which of its {flows.length} flows</span>
          <select value={chosen} onChange={({ target }) => choose(flows, Number(target.value))}>
            {flows.map((each, i) => (
              <option key={i} value={i}>
                {shownField(each, "name", "key")}
              </option>
            ))}
          </select>
        </label>
      )}
      {(byLanes || (flow && hasLanes(flow))) && (
        <label className="check">
          <input type="checkbox" checked={byLanes} onChange={({ target }) => read(file, target.checked, chosen)} />
          Give each task to the group that its lane names
        </label>
      )}
      {reading.isPending && <Loading>Reading…</Loading>}
      {reading.error && <Failure error={reading.error} />}
      {reading.data && flow && (
        <Notice tone="info">
          It has {count(stepIds(flow).length, "step")}.
          {reading.data.notes.length > 0 && (
            <ul className="import-notes" tabIndex={0} aria-label="Notes">
              {reading.data.notes.map((note, i) => (
                <li key={i}>{note}</li>
              ))}
            </ul>
          )}
        </Notice>
      )}
    </>
  );
}

function hasLanes(flow: FlowJson): boolean {
  return stepIds(flow).some((id) => at(at(stepOf(flow, id), "metadata"), "lane") !== undefined);
}
