import {
  CalendarCheck,
  CalendarClock,
  CircleX,
  Clock,
  Repeat,
  ToggleRight,
  TriangleAlert,
  Zap,
  type LucideIcon,
} from "lucide-react";
import type { CatchCause, TriggerKind } from "../model/flow";

/** How a part of a flow is presented. Those of one `family` share a colour. */
export interface Kind {
  label: string;
  help: string;
  icon: LucideIcon;
  family: "work" | "wait" | "logic" | "edge";
}

export const CATCH_KINDS: Record<CatchCause, Kind> = {
  time: { label: "After a time", help: "Another way on, when a step takes too long.", icon: Clock, family: "wait" },
  event: { label: "On an event", help: "Another way on, when an event comes first.", icon: Zap, family: "wait" },
  condition: {
    label: "On a condition",
    help: "Another way on, when something about the variables becomes true.",
    icon: ToggleRight,
    family: "wait",
  },
  error: {
    label: "On an error",
    help: "Another way on, when a step raises an error.",
    icon: TriangleAlert,
    family: "wait",
  },
  failed: {
    label: "On failure",
    help: "Another way on, in place of an incident, when the attempts are spent.",
    icon: CircleX,
    family: "wait",
  },
};

export const TRIGGER_KINDS: Record<TriggerKind, Kind> = {
  event: { label: "Event", help: "Starts an instance for each event of a type.", icon: Zap, family: "edge" },
  cron: { label: "Schedule", help: "Starts instances at set times.", icon: CalendarClock, family: "edge" },
  every: {
    label: "Interval",
    help: "Starts an instance each time that a duration has passed.",
    icon: Repeat,
    family: "edge",
  },
  at: { label: "Once", help: "Starts one instance, at a set time.", icon: CalendarCheck, family: "edge" },
};
