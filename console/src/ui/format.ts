const NUMBERS = new Intl.NumberFormat("en");
const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });
const RELATIVE = new Intl.RelativeTimeFormat("en");
const MOMENTS = new Intl.DateTimeFormat(undefined, {
  year: "numeric",
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  timeZoneName: "short",
});
const ISO_TIME = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z/g;
const EXCEPTION = /\b(?:(?:[a-z]\w*\.)+(?:\w+\$)*|^)([A-Z]\w*?)(?:Exception|Error)(: |$)/g;

/** Each unit is used from twice its length on, so that "1 day" never stands for 35 hours. */
const UNITS = [
  ["year", 365 * 86_400_000],
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
  ["second", 1_000],
] as const;

export function number(value: number): string {
  return NUMBERS.format(value);
}

export function compact(value: number): string {
  return value < 10_000 ? number(value) : COMPACT.format(value);
}

export function count(value: number, one: string, many = one + "s"): string {
  return `${number(value)} ${value === 1 ? one : many}`;
}

export function moment(time: string | number): string {
  return MOMENTS.format(new Date(time));
}

/** A message of the server's, with local times and without the names of exceptions. */
export function plainly(message: string): string {
  return message
    .replace(ISO_TIME, (time) => moment(time))
    .replace(EXCEPTION, (_, name: string, colon: string) => (colon ? "" : `${words(name)} error`));
}

/** "dueAt" as "due at". */
export function words(name: string): string {
  return name.replace(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase();
}

/** "creditLimit" or "credit_limit" as "Credit limit". */
export function sentenceCase(name: string): string {
  const text = /^[a-z]\w*$/.test(name) ? words(name).replaceAll("_", " ") : name;
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function relative(time: string, now: number): string {
  const millis = Date.parse(time) - now;
  const [unit, length] = unitOf(millis);
  return Math.abs(millis) < 10_000 ? "now" : RELATIVE.format(Math.round(millis / length), unit);
}

export function span(millis: number): string {
  const [unit, length] = unitOf(millis);
  return millis < 2_000 ? `${number(millis)} ms` : count(Math.round(millis / length), unit);
}

export function list(items: string[]): string {
  return new Intl.ListFormat("en").format(items);
}

export function steps(ids: string[]): string {
  return `the ${ids.length === 1 ? "step" : "steps"} ${list(ids.map((id) => `“${id}”`))}`;
}

function unitOf(millis: number) {
  return UNITS.find(([, length]) => Math.abs(millis) >= 2 * length) ?? UNITS[4];
}
