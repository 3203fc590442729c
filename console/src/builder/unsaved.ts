import { count } from "../ui/format";
import type { DraftState } from "./session/state";
import type { Typed } from "./session/YamlText";

/** Whether something is on its way to the draft, and needs only time. */
export function isSaving({ queue, isGone }: DraftState, typed: Typed | undefined): boolean {
  return !isGone && (queue.length > 0 || typed?.status === "unread");
}

/** What stays out of the draft until its author decides, in words. */
export function leftOut({ setAside, unread, isGone }: DraftState, typed: Typed | undefined): string[] {
  return [
    ...(isGone ? ["the whole flow, which has been discarded"] : []),
    ...(setAside.length > 0 ? [count(setAside.length, "edit that was set aside", "edits that were set aside")] : []),
    ...unread.map(({ label }) => `the text in the field “${label}”`),
    ...(typed?.status === "refused" ? ["the text in the YAML view"] : []),
  ];
}
