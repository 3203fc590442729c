import { useState } from "react";
import { renameField } from "../../model/commands";
import { isValidId, type FlowJson } from "../../model/flow";
import { idOf, liveMembers, partOf, pathTo, type Key, type Parts } from "../../model/parts";
import { Field } from "./Field";
import { useField } from "./scope";

interface Props {
  label: string;
  /** It must be an id, and not any text. */
  isId: boolean;
  /** For a name that other things go by. */
  rename?: (flow: FlowJson, from: string, to: string) => FlowJson;
}

/** The name of the part in whose scope it is. It changes when the typing is done, and not with each key. */
export function NameField({ label, isId, rename }: Props) {
  const {
    form,
    path,
    address: { key },
  } = useField();
  const { session, parts } = form;
  const address = { key, field: "name" };
  /** The draft as it was when the cursor came. */
  const [held, setHeld] = useState<Parts>();
  const nameIn = (of: Parts) => partOf(of, key).name ?? "";
  const base = held && nameIn(held) !== nameIn(parts) ? held : parts;
  const typed = form.unread.find((each) => idOf(each) === idOf(address));

  const problemWith = (name: string) =>
    name === ""
      ? "It needs a name."
      : isId && !isValidId(name)
        ? "An id has letters, digits, - and _."
        : [base, parts].some((of) => isTaken(of, key, name))
          ? `This ${isId ? "id" : "name"} is in use.`
          : undefined;

  function type(text: string) {
    const reason = problemWith(text.trim()) ?? "Enter confirms it.";
    session.keepUnread(address, text === nameIn(base) ? undefined : { label, text, reason });
  }

  function finish() {
    if (!typed) return;
    const name = typed.text.trim();
    if (problemWith(name)) return type(typed.text);
    const [from, within] = [nameIn(base), pathTo(base, key).slice(0, -1)];
    session.keepUnread(address);
    if (name !== from)
      session.change((flow) => rename?.(flow, from, name) ?? renameField(flow, within, from, name), undefined, base);
    setHeld(session.parts);
  }

  const discard = () => session.keepUnread(address);
  const problem = typed && problemWith(typed.text.trim());
  return (
    <Field
      label={label}
      path={path}
      problems={[]}
      isBeingTyped={typed !== undefined}
      unsaved={problem ? { reason: problem, discard } : undefined}
      newer={base === parts ? undefined : { value: nameIn(parts) }}
      onCursor={(isIn) => {
        if (!isIn) finish();
        setHeld(isIn ? parts : undefined);
      }}
    >
      {(control) => (
        <input
          {...control}
          className="mono"
          autoComplete="off"
          spellCheck={false}
          value={typed?.text ?? nameIn(base)}
          onChange={({ target }) => type(target.value)}
          onKeyDown={(event) => {
            if (event.key === "Enter") finish();
            if (event.key === "Escape") discard();
          }}
        />
      )}
    </Field>
  );
}

function isTaken(parts: Parts, key: Key, name: string): boolean {
  const { owner } = partOf(parts, key);
  // The flow owns every step, so an id is in use whichever scope has it.
  const neighbours = owner ? liveMembers(parts, owner.key, owner.slot) : [];
  return neighbours.some((other) => other !== key && partOf(parts, other).name === name);
}
