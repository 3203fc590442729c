import type { Path } from "../model/json";

const ITEMS = new Map([
  ["cases", "case"],
  ["branches", "branch"],
  ["delays", "delay"],
]);

/** For example "size › case 2 › when". Items are counted from 1, as the forms count them. */
export function placeOf(path: Path): string {
  const inStep = path[0] === "steps" && path.length > 1;
  const names = inStep ? path.slice(1) : path;
  const itemAt = (i: number) =>
    inStep && i > 0 && /^\d+$/.test(names[i + 1] ?? "") ? ITEMS.get(names[i] ?? "") : undefined;
  return names
    .flatMap((name, i) => (itemAt(i - 1) ? [] : itemAt(i) ? `${itemAt(i) ?? ""} ${Number(names[i + 1]) + 1}` : name))
    .join(" › ");
}
