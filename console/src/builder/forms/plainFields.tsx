import { mayName, typeOf, type FlowJson } from "../../model/flow";
import { at, show, type Json } from "../../model/json";
import { stepIds, stepOf } from "../../model/nesting";
import type { StepType } from "../../steps/schema";
import { Field, Problems, type FieldProps } from "./Field";
import { useField } from "./scope";
import { useTyping } from "./useTyping";
import { readNumber } from "./valueModes";

const asText = (value: Json | undefined) => ({ text: show(value) });

interface TextProps extends FieldProps {
  lines?: number;
  suggestions?: string[];
  /** The field tells what kind of thing this is, so it stays when it is empty. */
  keepsEmpty?: boolean;
}

export function TextField({ name, label, hint, placeholder, lines, suggestions, keepsEmpty = false }: TextProps) {
  const { entry, enter, frame } = useTyping(name, label, {
    entryOf: asText,
    read: ({ text }) => ({ value: text || (keepsEmpty ? "" : undefined) }),
  });
  const text = {
    value: entry.text,
    placeholder,
    onChange: ({ target }: { target: { value: string } }) => enter({ text: target.value }),
  };
  return (
    <Field {...frame} hint={hint}>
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

export function NumberField({ name, label, hint, placeholder, signed = false }: FieldProps & { signed?: boolean }) {
  const { entry, enter, frame } = useTyping(name, label, {
    entryOf: asText,
    read: ({ text }) => readNumber(text, signed),
  });
  return (
    <Field {...frame} hint={hint}>
      {(control) => (
        <input
          {...control}
          inputMode="decimal"
          placeholder={placeholder}
          value={entry.text}
          onChange={({ target }) => enter({ text: target.value })}
        />
      )}
    </Field>
  );
}

/** The first option is the default, which is left out of the flow. */
export function ChoiceField({ name, label, hint, options }: FieldProps & { options: Record<string, string> }) {
  const { path, value, set, problems } = useField(name);
  const [byDefault = ""] = Object.keys(options);
  const chosen = show(value ?? byDefault);
  return (
    <Field label={label} path={path} hint={hint} problems={problems}>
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

interface StepProps extends Omit<FieldProps, "name"> {
  /** Without one, it is the part in whose scope it stands. */
  name?: string;
  only?: StepType;
}

/** Connects without the mouse. It offers the steps that its line can reach. */
export function StepField({ name, label, hint, placeholder = "Not connected", only }: StepProps) {
  const { form, path, value, set, problems } = useField(...(name === undefined ? [] : [name]));
  const { flow } = form;
  const ids = stepIds(flow).filter((id) => mayName(flow, path, id) && (!only || typeOf(stepOf(flow, id)) === only));
  const chosen = show(value);
  return (
    <Field label={label} path={path} hint={hint} problems={problems}>
      {(control) => (
        <select {...control} value={chosen} onChange={({ target }) => set(target.value || undefined)}>
          <option value="">{placeholder}</option>
          <StepOptions flow={flow} ids={[...new Set([...ids, chosen])].filter(Boolean)} />
        </select>
      )}
    </Field>
  );
}

export function StepOptions({ flow, ids }: { flow: FlowJson; ids: string[] }) {
  return ids.map((id) => {
    const title = show(at(stepOf(flow, id), "name"));
    return (
      <option key={id} value={id}>
        {title ? `${title} (${id})` : id}
      </option>
    );
  });
}
