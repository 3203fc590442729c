import type { Rehearsal, RehearsedInstance } from "../../api/types";
import type { Link, Markings, Tag } from "../../diagram/graph";
import { outletsOf, START, type FlowJson } from "../../model/flow";
import { count, number } from "../../ui/format";

export const REASONS: Record<Rehearsal["unknowns"][number]["reason"], string> = {
  not_yet: "it depends on what has not happened yet",
  not_recorded: "it needs an outcome or events that are not on record",
  no_history: "its history is from 0.1.0, or was kept at the level outcome",
  too_long: "it is too long to follow",
};

/** Instances of which the same can be said. */
export interface Group {
  tone: "warn" | "neutral";
  count: number;
  text: string;
  step: string | null;
  sampleIds: string[];
}

export function groupsOf({ differences, unknowns }: Rehearsal): Group[] {
  return [
    ...differences.map((group) => ({ ...group, tone: "warn" as const, text: describe(group) })),
    ...unknowns.map((group) => ({
      ...group,
      tone: "neutral" as const,
      text: `Unknown${placeOf(group.step)}: ${REASONS[group.reason]}`,
    })),
  ];
}

function placeOf(step: string | null): string {
  return step === null ? "" : ` at ${step}`;
}

function describe({ step, kind, variable, was, now }: Rehearsal["differences"][number]): string {
  const way = `${step ?? "the start"} to ${now ?? was}`;
  switch (kind) {
    case "next":
      return was && now ? `From ${way} instead of ${was}` : `${now ? "Also" : "No longer"} from ${way}`;
    case "value":
      return `Another value of ${variable}${placeOf(step)}`;
    case "input":
      return `Another input${placeOf(step)}`;
    case "incident":
      return `${now ? "An" : "No"} incident${placeOf(step)}`;
    case "end":
      return `It would be ${now ?? "live"} instead of ${was ?? "live"}`;
  }
}

/** Counts on the lines that change, and on the steps at which something else first does. */
export function markingsOf(flow: FlowJson, { lines, differences }: Rehearsal): Markings {
  // Of several lines between two steps, the first bears the count.
  const lineOf = ({ source, outlet, target }: Link) =>
    outletsOf(flow, source).find(({ targets }) => targets.includes(target))?.id === outlet
      ? lines.find(({ from, to }) => (from ?? START) === source && to === target)
      : undefined;
  const tagsOf = (id: string): Tag[] =>
    differences
      .filter(({ step, kind }) => step === id && kind !== "next")
      .map((group) => ({
        tone: group.kind === "incident" && group.now ? "bad" : "warn",
        text: number(group.count),
        meaning: `${count(group.count, "instance")}: ${describe(group)}`,
      }));
  return {
    step: (id) => ({ look: differences.some(({ step }) => step === id) ? "changed" : undefined, tags: tagsOf(id) }),
    edge(link) {
      const line = lineOf(link);
      return line ? (line.gained >= line.lost ? "gained" : "lost") : lines.length > 0 ? "unvisited" : undefined;
    },
    edgeLabel(link) {
      const line = lineOf(link);
      return (
        line &&
        [line.gained && `+${number(line.gained)}`, line.lost && `−${number(line.lost)}`].filter(Boolean).join(" ")
      );
    },
  };
}

type Stop = NonNullable<RehearsedInstance["was"]>["steps"][number];

/** One line of two paths that are laid side by side. */
export interface Row {
  at: string;
  was?: Stop;
  now?: Stop;
  /** The type of an event that came too late. */
  late?: string;
}

/** What happened at one time in both paths shares a row. */
export function rowsOf({ was, now, lateEvents }: RehearsedInstance): Row[] {
  const [before, after] = [was?.steps ?? [], now?.steps ?? []];
  const times = [...new Set([...before, ...after, ...lateEvents].map(({ at }) => at))].sort();
  return times.flatMap((at) => {
    const then = <T extends { at: string }>(items: T[]) => items.filter((item) => item.at === at);
    const left = [...then(before).map((was) => ({ was })), ...then(lateEvents).map(({ type }) => ({ late: type }))];
    const right = then(after);
    return Array.from({ length: Math.max(left.length, right.length) }, (_, i) => ({ at, ...left[i], now: right[i] }));
  });
}

const UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["m", 60_000],
  ["s", 1_000],
  ["ms", 1],
] as const;

/** In its two largest units, as a flow would write it: 2d 3h. */
export function elapsed(millis: number): string {
  const parts = UNITS.map(
    ([unit, length], i) => [Math.floor((millis % (UNITS[i - 1]?.[1] ?? Infinity)) / length), unit] as const,
  );
  const first = parts.findIndex(([amount]) => amount > 0);
  return parts
    .slice(first, first + 2)
    .filter(([amount]) => amount > 0)
    .map((part) => part.join(""))
    .join(" ");
}
