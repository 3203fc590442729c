/** The items of `order`, and each other one of `all` before the one that followed it there. */
export function woven(order: string[], all: string[]): string[] {
  const given = new Set(order);
  const before = new Map<string, string[]>();
  let waiting: string[] = [];
  for (const item of all) {
    if (!given.has(item)) {
      waiting.push(item);
    } else {
      before.set(item, waiting);
      waiting = [];
    }
  }
  return [...order.flatMap((item) => [...(before.get(item) ?? []), item]), ...waiting];
}
