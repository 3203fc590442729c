import {
  CalendarClock,
  CircleStop,
  CircleX,
  Clock,
  Code,
  GitFork,
  Globe,
  Inbox,
  Merge,
  Send,
  Signpost,
  TriangleAlert,
  UserRound,
  Variable,
  Workflow,
  Zap,
  type LucideIcon,
} from "lucide-react";
import type { CatchCause, StepType, TriggerKind } from "../model/flow";

/** How a part of a flow is presented. Those of one `family` share a colour. */
export interface Kind {
  label: string;
  help: string;
  icon: LucideIcon;
  family: "work" | "wait" | "logic" | "edge";
}

export const STEP_KINDS: Record<StepType, Kind> = {
  task: { label: "Run code", help: "Runs a Java handler.", icon: Code, family: "work" },
  external: {
    label: "Person or worker",
    help: "Waits for a person or, given a topic, for a worker program.",
    icon: UserRound,
    family: "work",
  },
  http: { label: "Web request", help: "Calls a host that the operator allows.", icon: Globe, family: "work" },
  call: { label: "Call a flow", help: "Runs another flow, once or for each item.", icon: Workflow, family: "work" },
  timer: { label: "Wait", help: "Waits for some time, or until a date.", icon: Clock, family: "wait" },
  receive: { label: "Wait for event", help: "Waits until an event arrives.", icon: Inbox, family: "wait" },
  emit: { label: "Send event", help: "Sends an event to other flows and to sinks.", icon: Send, family: "wait" },
  set: { label: "Set variables", help: "Computes and removes variables.", icon: Variable, family: "logic" },
  choice: { label: "Choice", help: "Takes the first case that is true.", icon: Signpost, family: "logic" },
  fork: { label: "Fork", help: "Runs branches side by side, up to a join.", icon: GitFork, family: "logic" },
  join: { label: "Join", help: "Goes on once, when the branches of its fork arrive.", icon: Merge, family: "logic" },
  end: { label: "End", help: "Ends this path.", icon: CircleStop, family: "edge" },
};

export const CATCH_KINDS: Record<CatchCause, Kind> = {
  time: { label: "After a time", help: "Another way on, when a step takes too long.", icon: Clock, family: "wait" },
  event: { label: "On an event", help: "Another way on, when an event comes first.", icon: Zap, family: "wait" },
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
};
