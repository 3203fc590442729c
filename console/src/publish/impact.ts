import type { Impact, InFlight, Rollout } from "../api/types";
import type { Difference } from "../model/differences";
import { causeOf, type FlowJson } from "../model/flow";
import { at, show } from "../model/json";
import { splitPath } from "../model/nesting";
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
      : `${count(instances - blocked, "instance gets", "instances get")} the new times.`;
  return `${reached} ${moves.join(", ") || "No waiting timer moves"}.`;
}

/** Timers are matched between versions by the id of their catch, so a new id can be why none moves. */
export function describeRenames(inFlight: InFlight, changes: Difference[], flow: FlowJson): string[] {
  return changes.flatMap(({ kind, path, before, after }) => {
    if (kind !== "renamed" || splitPath(path).rest[0] !== "catch" || causeOf(at(flow, ...path)) !== "time") return [];
    const [from, to] = [show(before), show(after)];
    return inFlight === "migrate"
      ? `The catch ${from} is now ${to}, and so counts as another: its timers are replaced, also those that have fired or were moved.`
      : `The catch ${from} is now ${to}, and timers go by that id, so those of ${from} do not move.`;
  });
}

/** Where timers fall due all the time, an exact count could never be confirmed, so a tenth more passes. */
export function firesMoreThan(reviewed: Impact, now: Impact): boolean {
  return now.dueNow > reviewed.dueNow * 1.1;
}

/** For example "Ended: 3 up to date, 2 blocked". */
export function describeProgress({ state, total, done, blocked }: Rollout): string {
  if (state !== "done") return `${number(done)} of about ${number(total)}`;
  if (blocked === 0) return `Done: ${count(done, "instance")}`;
  return `Ended: ${number(done - blocked)} up to date, ${number(blocked)} blocked`;
}
