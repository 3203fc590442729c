import { useState } from "react";
import { stepIds, stepOf, typeOf, type StepType } from "../../model/flow";
import { at, numberOf, show } from "../../model/json";
import { Field, Problems, type FieldProps } from "./Field";
import { useField, useTyped } from "./scope";

interface TextProps extends FieldProps {
  lines?: number;
  suggestions?: string[];
  /** The field tells what kind of thing this is, so it stays when it is empty. */
  keepsEmpty?: boolean;
}

export function TextField({ name, label, hint, placeholder, lines, suggestions, keepsEmpty = false }: TextProps) {
  const { value, set, problems } = useField(name);
  const text = {
    value: show(value),
    placeholder,
    onChange: ({ target }: { target: { value: string } }) => set(target.value || (keepsEmpty ? "" : undefined)),
  };
  return (
    <Field label={label} hint={hint} problems={problems}>
      {(control) => (
        <>
          {lines ? (
            <textarea {...control} {...text} rows={lines} />
          ) : (
            <input {...control} {...text} autoComplete="off" list={suggestions && `${control.id}-list`} />
          )}
          {suggestions && (
            <datalist id={`${control.id}-list`}>
              {suggestions.map((suggestion) => (
                <option key={suggestion} value={suggestion} />
              ))}
            </datalist>
          )}
        </>
      )}
    </Field>
  );
}

export function NumberField({ name, label, hint, placeholder }: FieldProps) {
  const { value, set, problems } = useField(name);
  const [text, setText] = useTyped(value, show);
  const isNumber = (typed: string) => /^((0|[1-9]\d*)(\.\d+)?)?$/.test(typed);
  return (
    <Field label={label} hint={hint} problems={isNumber(text) ? problems : ["Type a number, such as 3"]}>
      {(control) => (
        <input
          {...control}
          inputMode="decimal"
          placeholder={placeholder}
          value={text}
          onChange={({ target }) => {
            const typed = target.value.trim();
            const meant = !isNumber(typed) ? value : typed === "" ? undefined : numberOf(typed);
            setText(typed, meant);
            set(meant);
          }}
        />
      )}
    </Field>
  );
}

/** The first option is the default, which is left out of the flow. */
export function ChoiceField({ name, label, hint, options }: FieldProps & { options: Record<string, string> }) {
  const { value, set, problems } = useField(name);
  const [byDefault = ""] = Object.keys(options);
  const chosen = show(value ?? byDefault);
  return (
    <Field label={label} hint={hint} problems={problems}>
      {(control) => (
        <select
          {...control}
          value={chosen}
          onChange={({ target }) => set(target.value === byDefault ? undefined : target.value)}
        >
          {Object.entries({ ...options, ...(Object.hasOwn(options, chosen) ? {} : { [chosen]: chosen }) }).map(
            ([option, text]) => (
              <option key={option} value={option}>
                {text}
              </option>
            ),
          )}
        </select>
      )}
    </Field>
  );
}

export function ToggleField({ name, label, hint, byDefault = false }: FieldProps & { byDefault?: boolean }) {
  const { value, set, problems } = useField(name);
  return (
    <div className="field">
      <label className="check">
        <input
          type="checkbox"
          checked={(value ?? byDefault) === true}
          onChange={({ target }) => set(target.checked === byDefault ? undefined : target.checked)}
        />
        {label}
      </label>
      <Problems messages={problems} />
      {hint && <p className="hint">{hint}</p>}
    </div>
  );
}

/** Connects without the mouse. */
export function StepField({ name, label, hint, only }: FieldProps & { only?: StepType }) {
  const { form, value, set, problems } = useField(name);
  const ids = stepIds(form.flow).filter((id) => !only || typeOf(stepOf(form.flow, id)) === only);
  const chosen = show(value);
  return (
    <Field label={label} hint={hint} problems={problems}>
      {(control) => (
        <select {...control} value={chosen} onChange={({ target }) => set(target.value || undefined)}>
          <option value="">Not connected</option>
          {[...new Set([...ids, chosen])].filter(Boolean).map((id) => {
            const title = show(at(stepOf(form.flow, id), "name"));
            return (
              <option key={id} value={id}>
                {title ? `${title} (${id})` : id}
              </option>
            );
          })}
        </select>
      )}
    </Field>
  );
}

interface NameProps {
  label: string;
  hint?: string;
  current: string;
  /** Why the name cannot be used, if it cannot. */
  check: (name: string) => string | undefined;
  onRename: (name: string) => void;
}

/** A name that other things go by. It changes when the typing is done, not with each key. */
export function NameField({ label, hint, current, check, onRename }: NameProps) {
  const [typed, setTyped] = useState<string>();
  const name = typed?.trim() ?? current;
  const problem = name === current ? undefined : check(name);
  const finish = () => {
    if (problem) return;
    setTyped(undefined);
    if (name !== current) onRename(name);
  };
  return (
    <Field label={label} hint={hint} problems={problem ? [problem] : []}>
      {(control) => (
        <input
          {...control}
          className="mono"
          autoComplete="off"
          spellCheck={false}
          value={typed ?? current}
          onChange={({ target }) => setTyped(target.value)}
          onBlur={finish}
          onKeyDown={({ key }) => {
            if (key === "Enter") finish();
            if (key === "Escape") setTyped(undefined);
          }}
        />
      )}
    </Field>
  );
}
