import type { ReactNode } from "react";

export type Tone = "good" | "info" | "warn" | "bad" | "neutral";

const STATES = {
  running: ["good", "Running"],
  stopped: ["bad", "Stopped"],
  draft: ["neutral", "Draft"],
  active: ["info", "Active"],
  paused: ["warn", "Paused"],
  completed: ["good", "Completed"],
  cancelled: ["neutral", "Cancelled"],
  failed: ["bad", "Failed"],
} as const satisfies Record<string, [Tone, string]>;

export function Badge({ tone, children }: { tone: Tone; children: ReactNode }) {
  return <span className={`badge ${tone}`}>{children}</span>;
}

export function StateBadge({ state }: { state: keyof typeof STATES }) {
  const [tone, label] = STATES[state];
  return <Badge tone={tone}>{label}</Badge>;
}
