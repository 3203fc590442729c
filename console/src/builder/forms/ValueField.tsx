import { yaml } from "@codemirror/lang-yaml";
import { useState } from "react";
import type { Json } from "../../model/json";
import { CodeEditor } from "../../ui/CodeEditor";
import { Segments } from "../../ui/Segments";
import { FeelEditor } from "./FeelEditor";
import { Field, type FieldProps } from "./Field";
import { useField, useTyped } from "./scope";
import {
  converted,
  entryOf,
  MODE_LABELS,
  splitDuration,
  UNITS,
  valueOf,
  type Entry,
  type Mode,
  type Unit,
} from "./valueModes";

export const ANY_VALUE = ["expression", "text", "data"] as const;
export const TEXT_VALUE = ["text", "expression"] as const;
export const KEY_VALUE = ["expression", "text"] as const;
export const CONDITION = ["expression"] as const;
export const DURATION = ["duration", "text", "expression"] as const;

interface Props extends FieldProps {
  modes: readonly [Mode, ...Mode[]];
  /** Stands for nothing, where the field must not go away. */
  whenEmpty?: Json;
}

/** A literal or an expression, entered in whichever of the modes suits it. */
export function ValueField({ name, label, hint, placeholder, modes, whenEmpty }: Props) {
  const { value, set, problems } = useField(name);
  const [entry, setEntry] = useTyped(value, (stored) => entryOf(stored === whenEmpty ? undefined : stored, modes));
  const { mode, text } = entry;
  const { error } = valueOf(entry);

  const enter = (next: Entry) => {
    const read = valueOf(next);
    const meant = read.error !== undefined ? value : read.value === undefined ? whenEmpty : read.value;
    setEntry(next, meant);
    set(meant);
  };
  const onChange = (typed: string) => enter({ mode, text: typed });

  const switcher = modes.length > 1 && (
    <Segments
      small
      label={`How to enter ${label}`}
      options={modes.map((option) => [option, MODE_LABELS[option]] as const)}
      value={mode}
      onChange={(to) => enter(converted(entry, to))}
    />
  );
  const example = mode === modes[0] ? placeholder : undefined;
  return (
    <Field label={label} hint={hint} problems={error === undefined ? problems : [error]} tools={switcher}>
      {(control) => {
        switch (mode) {
          case "expression":
            return <FeelEditor label={label} source={text} placeholder={example} onChange={onChange} />;
          case "data":
            return (
              <CodeEditor
                className="tall"
                label={label}
                text={text}
                language={yaml}
                placeholder="name: = expression"
                onChange={onChange}
              />
            );
          case "duration":
            return (
              <DurationInput
                control={control}
                label={label}
                text={text}
                placeholder={placeholder}
                onChange={onChange}
              />
            );
          default:
            return (
              <input
                {...control}
                autoComplete="off"
                value={text}
                placeholder={example}
                onChange={({ target }) => onChange(target.value)}
              />
            );
        }
      }}
    </Field>
  );
}

interface DurationProps {
  control: object;
  label: string;
  text: string;
  /** A duration, which applies while this is empty. */
  placeholder?: string;
  onChange: (text: string) => void;
}

function DurationInput({ control, label, text, placeholder = "", onChange }: DurationProps) {
  const byDefault = splitDuration(placeholder);
  const [lastUnit, setLastUnit] = useState<Unit>(splitDuration(text)?.unit ?? byDefault?.unit ?? "hours");
  const { amount, unit } = splitDuration(text) ?? { amount: "", unit: lastUnit };
  const write = (newAmount: string, newUnit: Unit) => {
    setLastUnit(newUnit);
    onChange(newAmount === "" ? "" : newAmount + UNITS[newUnit][0]);
  };
  return (
    <div className="row">
      <input
        {...control}
        inputMode="decimal"
        autoComplete="off"
        placeholder={byDefault?.unit === unit ? byDefault.amount : undefined}
        value={amount}
        onChange={({ target }) => write(target.value.replace(",", ".").replace(/[^\d.]/g, ""), unit)}
      />
      <select
        aria-label={`Unit of ${label}`}
        value={unit}
        onChange={({ target }) => write(amount, target.value as Unit)}
      >
        {Object.keys(UNITS).map((option) => (
          <option key={option}>{option}</option>
        ))}
      </select>
    </div>
  );
}
