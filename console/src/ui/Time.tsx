import { moment, relative } from "./format";
import { Store, useStore } from "./store";

const now = new Store(Date.now());
setInterval(() => {
  now.set(Date.now());
}, 5_000);

export const useNow = () => useStore(now);

/** How long ago or how far off, and with `exact` also when. */
export function Time({ value, exact = false }: { value: string; exact?: boolean }) {
  const text = relative(value, useNow());
  return (
    <time dateTime={value} title={moment(value)}>
      {exact ? `${moment(value)} (${text})` : text}
    </time>
  );
}
