const DAY_MILLIS = 86_400_000;

/** What the clocks here show at that instant, as a `datetime-local` field takes it. */
export function localTime(instant: number): string {
  return new Date(instant - offsetAt(instant)).toJSON().slice(0, 19);
}

/** When the clocks here show that time, earliest first: twice as they go back, and never as they go forward. */
export function instantsOf(local: string): number[] {
  const shown = Date.parse(`${local}Z`);
  const candidates = new Set([-DAY_MILLIS, DAY_MILLIS].map((shift) => shown + offsetAt(shown + shift)));
  return [...candidates].filter((instant) => instant - offsetAt(instant) === shown);
}

function offsetAt(instant: number): number {
  return new Date(instant).getTimezoneOffset() * 60_000;
}
