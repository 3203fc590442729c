import { yaml } from "@codemirror/lang-yaml";
import type { Json } from "../../model/json";
import { CodeEditor } from "../../ui/CodeEditor";
import { Segments } from "../../ui/Segments";
import { FeelEditor } from "./FeelEditor";
import { Field, type FieldProps } from "./Field";
import { useTyping } from "./useTyping";
import {
  converted,
  DEFAULT_UNIT,
  entryOf,
  hasUnits,
  MODE_LABELS,
  read,
  splitDuration,
  tidied,
  UNITS,
} from "./valueModes";
import type { Entry, Mode, Unit } from "./valueModes";

export const ANY_VALUE = ["expression", "text", "data"] as const;
export const TEXT_VALUE = ["text", "expression"] as const;
export const KEY_VALUE = ["expression", "text"] as const;
export const CONDITION = ["expression"] as const;
export const DURATION = ["duration", "text", "expression"] as const;

interface Props extends FieldProps {
  modes: readonly [Mode, ...Mode[]];
  /** Stands for nothing, where the field must not go away. */
  whenEmpty?: Json;
  /** The duration may count only the time that the calendar is open. */
  mayBeWorking?: boolean;
}

/** A literal or an expression, entered in whichever of the modes suits it. */
export function ValueField({ name, label, hint, placeholder, modes, whenEmpty, mayBeWorking = false }: Props) {
  const byDefault = splitDuration(placeholder ?? "");
  const { entry, enter, frame } = useTyping<Entry>(name, label, {
    entryOf: (stored) => ({ unit: byDefault?.unit, ...entryOf(stored === whenEmpty ? undefined : stored, modes) }),
    read(typed) {
      const reading = read(typed);
      return reading.error === undefined && reading.value === undefined ? { value: whenEmpty } : reading;
    },
    tidied,
  });
  const { mode, text } = entry;
  const onChange = (typed: string) => enter({ ...entry, text: typed });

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
    <Field {...frame} hint={hint} tools={switcher}>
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
                placeholder={example ?? "name: = expression"}
                onChange={onChange}
              />
            );
          case "duration":
            return (
              <DurationInput
                control={control}
                label={label}
                entry={entry}
                byDefault={byDefault}
                mayBeWorking={mayBeWorking}
                onChange={enter}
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
  entry: Entry;
  /** What applies while this is empty. */
  byDefault?: Entry;
  mayBeWorking: boolean;
  onChange: (entry: Entry) => void;
}

/** An amount and its unit, or a duration typed in full. */
function DurationInput({ control, label, entry, byDefault, mayBeWorking, onChange }: DurationProps) {
  const split = tidied(entry);
  const unit = hasUnits(split.text) ? undefined : (split.unit ?? DEFAULT_UNIT);
  return (
    <div className="row">
      <input
        {...control}
        autoComplete="off"
        placeholder={byDefault?.unit === unit ? byDefault?.text : undefined}
        value={entry.text}
        onChange={({ target }) => onChange({ ...entry, text: target.value })}
      />
      <select
        aria-label={`Unit of ${label}`}
        value={unit ?? ""}
        disabled={!unit}
        onChange={({ target }) => onChange({ ...split, unit: target.value as Unit })}
      >
        {unit ? (
          Object.keys(UNITS)
            .filter((option) => mayBeWorking || option === unit || !option.startsWith("working"))
            .map((option) => <option key={option}>{option}</option>)
        ) : (
          <option value="">as typed</option>
        )}
      </select>
    </div>
  );
}
