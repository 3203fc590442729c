import type { Path } from "../model/json";
import { splitPath } from "../model/nesting";

const ITEMS = new Map([
  ["cases", "case"],
  ["branches", "branch"],
  ["rules", "rule"],
  ["delays", "delay"],
]);

/** For example "size › case 2 › when". Items are counted from 1, as the forms count them. */
export function placeOf(path: Path): string {
  const { ids, rest } = splitPath(path);
  const inStep = ids.length > 0;
  const names = [...ids.slice(-1), ...rest];
  const itemAt = (i: number) =>
    inStep && i > 0 && /^\d+$/.test(names[i + 1] ?? "") ? ITEMS.get(names[i] ?? "") : undefined;
  return names
    .flatMap((name, i) => (itemAt(i - 1) ? [] : itemAt(i) ? `${itemAt(i) ?? ""} ${Number(names[i + 1]) + 1}` : name))
    .join(" › ");
}
