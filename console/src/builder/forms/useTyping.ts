import { useState } from "react";
import { equal, type Json } from "../../model/json";
import { idOf } from "../../model/parts";
import type { FrameProps } from "./Field";
import { useField } from "./scope";
import type { Reading } from "./valueModes";

/** How a field's value is shown as text, and read from it. */
interface Notation<E> {
  entryOf: (value: Json | undefined) => E;
  read: (entry: E) => Reading;
  /** The same entry as it is best shown once the typing is over. */
  tidied?: (entry: E) => E;
}

interface Held<E> {
  entry: E;
  /** What the entry means, and so what the next keystroke replaces. */
  value: Json | undefined;
  /** The value before this typing began. */
  original: Json | undefined;
}

/**
 * A field that is typed in. While it has the cursor it shows only what its author types. Text that is no value is kept
 * as unsaved, and the draft then has the value from before the typing, and not the part of the text that could be read.
 */
export function useTyping<E extends { text: string }>(
  name: string,
  label: string,
  { entryOf, read, tidied }: Notation<E>,
) {
  const { form, path, address, value, problems } = useField(name);
  const { session } = form;
  const [held, setHeld] = useState<Held<E>>();
  const [hasCursor, setHasCursor] = useState(false);
  if (held && !hasCursor && !equal(held.value, value)) setHeld(undefined);

  const unread = form.unread.find((each) => idOf(each) === idOf(address));
  const entry = unread ? ({ ...unread.manner, text: unread.text } as E) : (held?.entry ?? entryOf(value));
  const seen = unread ? unread.seen : held ? held.value : value;
  const original = hasCursor && held && !unread ? held.original : seen;

  function enter(next: E) {
    const reading = read(next);
    const { text, ...manner } = next;
    const meant = reading.error === undefined ? reading.value : original;
    setHeld({ entry: reading.error === undefined ? next : entryOf(meant), value: meant, original });
    session.write(address, seen, meant);
    session.keepUnread(
      address,
      reading.error === undefined ? undefined : { label, text, manner, seen: meant, reason: reading.error },
    );
  }

  const frame: Pick<FrameProps, "label" | "path" | "problems" | "unsaved" | "newer" | "onCursor"> = {
    label,
    path,
    problems,
    unsaved: unread && { reason: unread.reason, discard: () => session.keepUnread(address) },
    newer: equal(seen, value) ? undefined : { value },
    onCursor(isIn) {
      setHasCursor(isIn);
      const shown = held?.entry ?? entryOf(value);
      if (isIn) setHeld({ entry: shown, value, original: value });
      else if (held && tidied) setHeld({ ...held, entry: tidied(shown) });
    },
  };
  return { entry, enter, frame };
}
