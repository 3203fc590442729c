import { moment, relative } from "./format";
import { Store, useStore } from "./store";

const now = new Store(Date.now());
setInterval(() => {
  now.set(Date.now());
}, 5_000);

/** How long ago or how far off, and with `exact` also when. */
export function Time({ value, exact = false }: { value: string; exact?: boolean }) {
  const text = relative(value, useStore(now));
  return (
    <time dateTime={value} title={moment(value)}>
      {exact ? `${moment(value)} (${text})` : text}
    </time>
  );
}
