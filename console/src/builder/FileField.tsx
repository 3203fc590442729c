import { useMutation } from "@tanstack/react-query";
import type { FlowJson } from "../model/flow";
import { stepIds } from "../model/nesting";
import { count } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Failure, Loading } from "../ui/States";
import { FILE_TYPES, readFlow, withUsableLayout } from "./files";

/** Reads the chosen file at once, and shows what is wrong with it or will work differently. */
export function FileField({ label, onRead }: { label: string; onRead: (flow: FlowJson | undefined) => void }) {
  const reading = useMutation({
    mutationFn: (file: File) => readFlow(file),
    onSuccess: ({ flow }) => onRead(withUsableLayout(flow)),
    meta: { showsFailure: true },
  });
  return (
    <>
      <label className="field">
        <span className="label">{label}</span>
        <input
          type="file"
          accept={FILE_TYPES}
          onChange={({ target }) => {
            const file = target.files?.[0];
            onRead(undefined);
            if (file) reading.mutate(file);
            else reading.reset();
          }}
        />
        <span className="hint">YAML, JSON or a Kikwiflow process.</span>
      </label>
      {reading.isPending && <Loading>Reading…</Loading>}
      {reading.error && <Failure error={reading.error} />}
      {reading.data && (
        <Notice tone="info">
          It has {count(stepIds(reading.data.flow).length, "step")}.
          {reading.data.notes.length > 0 && (
            <ul>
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
