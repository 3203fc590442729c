import { X } from "lucide-react";
import type { Tone } from "./Badge";
import { IconButton } from "./IconButton";
import { Notice } from "./Notice";
import { Store, useStore } from "./store";

const SHOWN_MILLIS = 6_000;
const latest = new Store<{ tone: Tone; text: string } | undefined>(undefined);

/** Says what has just happened. A failure stays until it is dismissed. */
export function toast(text: string, tone: Tone = "good"): void {
  const shown = { tone, text };
  latest.set(shown);
  setTimeout(() => {
    if (tone !== "bad" && latest.get() === shown) latest.set(undefined);
  }, SHOWN_MILLIS);
}

export function Toasts() {
  const shown = useStore(latest);
  return (
    <div className="toasts" aria-live="polite">
      {shown && (
        <>
          <Notice tone={shown.tone}>{shown.text}</Notice>
          <IconButton icon={X} label="Dismiss" onClick={() => latest.set(undefined)} />
        </>
      )}
    </div>
  );
}
