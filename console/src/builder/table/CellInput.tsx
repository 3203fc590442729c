import type { ComponentProps } from "react";
import type { Json } from "../../model/json";
import { cellText, cellValue, type Column } from "../../model/table";
import { Value } from "../../publish/Changes";
import { useTyping } from "../forms/useTyping";

interface Props extends ComponentProps<"textarea"> {
  name: string;
  label: string;
  side: Column["side"];
  /** What no text stands for, if not what it does in a rule. */
  whenEmpty?: { value: Json | undefined };
}

/** A cell that is typed in. Like any field, it keeps its text while it has the cursor. */
export function CellInput({ name, label, side, whenEmpty, ...textarea }: Props) {
  const { entry, enter, frame } = useTyping(name, label, {
    entryOf: (value) => ({ text: whenEmpty && value === whenEmpty.value ? "" : cellText(side, value) }),
    read: ({ text }) => (whenEmpty && text.trim() === "" ? whenEmpty : { value: cellValue(side, text) }),
  });
  return (
    <>
      <textarea
        rows={1}
        aria-label={label}
        aria-invalid={frame.problems.length > 0}
        spellCheck={false}
        value={entry.text}
        onChange={({ target }) => enter({ text: target.value })}
        onFocus={() => frame.onCursor?.(true)}
        onBlur={() => frame.onCursor?.(false)}
        onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        {...textarea}
      />
      {frame.newer && (
        <p className="newer" role="status">
          The draft now has <Value value={frame.newer.value} />
        </p>
      )}
    </>
  );
}
