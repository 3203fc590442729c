import { useState, type ReactNode } from "react";
import { count, number } from "./format";

const FEW = 20;
const MORE = 200;

/** The start of a list that may be long, with a button that says how many it leaves out. */
export function FirstFew<T>({
  items,
  noun,
  children,
}: {
  items: T[];
  noun: string;
  children: (item: T, index: number) => ReactNode;
}) {
  const [shown, setShown] = useState(FEW);
  return (
    <>
      {items.slice(0, shown).map(children)}
      {items.length > shown && (
        <button type="button" className="link" onClick={() => setShown(shown + MORE)}>
          Showing {number(shown)} of {count(items.length, noun)}. Show more
        </button>
      )}
    </>
  );
}
