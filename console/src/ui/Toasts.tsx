import { X } from "lucide-react";
import type { Tone } from "./Badge";
import { IconButton } from "./IconButton";
import { Notice } from "./Notice";
import { Store, useStore } from "./store";

const SHOWN_MILLIS = 6_000;
const latest = new Store<{ tone: Tone; text: string } | undefined>(undefined);

/** Says what has just happened. A failure stays until it is dismissed, or until the trouble that it tells of is over. */
export function toast(text: string, tone: Tone = "good", trouble?: Store<string | undefined>): void {
  const shown = { tone, text };
  const end = () => latest.get() === shown && dismissToast();
  latest.set(shown);
  if (tone !== "bad") setTimeout(end, SHOWN_MILLIS);
  const stopFollowing = trouble?.subscribe(() => {
    if (trouble.get() !== undefined) return;
    stopFollowing?.();
    end();
  });
}

export function dismissToast(): void {
  latest.set(undefined);
}

export function Toasts() {
  const shown = useStore(latest);
  return (
    <div className="toasts" aria-live="polite">
      {shown && (
        <>
          <Notice tone={shown.tone}>{shown.text}</Notice>
          <IconButton icon={X} label="Dismiss" onClick={dismissToast} />
        </>
      )}
    </div>
  );
}
