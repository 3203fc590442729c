import { show, type Json } from "../../model/json";
import { Field, type FieldProps } from "./Field";
import { useTyping } from "./useTyping";

interface Props extends FieldProps {
  /** Text that begins with = is an expression. */
  mayBeComputed?: boolean;
  /** Stands for nothing, where the field must not go away. */
  whenEmpty?: Json;
}

/** A list of texts, one on each line. */
export function LinesField({ name, label, hint, placeholder, mayBeComputed = false, whenEmpty }: Props) {
  const { entry, enter, frame } = useTyping(name, label, {
    entryOf: (value: Json | undefined) => ({ text: Array.isArray(value) ? value.map(show).join("\n") : show(value) }),
    read({ text }) {
      if (mayBeComputed && text.startsWith("=")) return { value: text };
      const lines = text.split("\n").flatMap((line) => line.trim() || []);
      return { value: lines.length > 0 ? lines : whenEmpty };
    },
  });
  return (
    <Field {...frame} hint={hint}>
      {(control) => (
        <textarea
          {...control}
          rows={2}
          placeholder={placeholder}
          value={entry.text}
          onChange={({ target }) => enter({ text: target.value })}
        />
      )}
    </Field>
  );
}
