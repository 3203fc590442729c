import type { Impact, InFlight } from "../api/types";
import { count, number } from "../ui/format";

export const CHOICES: Record<InFlight, { title: string; meaning: string }> = {
  keep: { title: "Leave them as they are", meaning: "They finish with the steps and times that they have now." },
  retime: {
    title: "Give them the new times",
    meaning: "They keep their steps, but wait as long as this version says. Time already waited counts.",
  },
  migrate: {
    title: "Move them to this version",
    meaning: "They go on from where they stand, with the new steps and times. Any that cannot move get the new times.",
  },
};

/** For example "1,204 timers move later, 17 fire at once." */
export function describeImpact(inFlight: InFlight, { instances, later, earlier, dueNow, blocked }: Impact): string {
  if (inFlight === "keep") return "No instance in flight changes.";
  if (instances === 0) return "No instance of an earlier version is in flight.";
  const moves = (
    [
      [later, "move", "later"],
      [earlier - dueNow, "move", "earlier"],
      [dueNow, "fire", "at once"],
    ] as const
  )
    .filter(([timers]) => timers > 0)
    .map(
      ([timers, verb, how], i) =>
        `${i === 0 ? count(timers, "timer") : number(timers)} ${verb}${timers === 1 ? "s" : ""} ${how}`,
    );
  const reached =
    inFlight === "migrate"
      ? `${count(instances - blocked, "instance moves", "instances move")} to this version.`
      : `${count(instances, "instance gets", "instances get")} the new times.`;
  return `${reached} ${moves.join(", ") || "No waiting timer moves"}.`;
}
