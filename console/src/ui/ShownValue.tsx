import { useState } from "react";

const LONGEST_SHOWN = 2_000;

export function ShownValue({ value }: { value: unknown }) {
  const [isWhole, setWhole] = useState(false);
  const text = JSON.stringify(value, null, 2);
  return (
    <code className="value">
      {isWhole ? text : text.slice(0, LONGEST_SHOWN)}
      {!isWhole && text.length > LONGEST_SHOWN && (
        <button type="button" className="link" onClick={() => setWhole(true)}>
          … show all
        </button>
      )}
    </code>
  );
}
