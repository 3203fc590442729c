import { useEffect } from "react";
import { api } from "../api/client";
import { list } from "../ui/format";

import { useName } from "../shell/session";

/** The server lists an author for twice as long. */
const RENEW_MILLIS = 15_000;
const MOST_SHOWN = 4;
const ROUTE = "/flows/{key}/draft/editors/me";

/** Lists this author as editing, and shows who else is. */
export function Presence({ flowKey: key, editors }: { flowKey: string; editors: string[] }) {
  const me = useName();
  useEffect(() => {
    // One that fails is made up for by the next, or by the entry's expiry.
    const join = () => void api.put(ROUTE, { path: { key } }).catch(() => undefined);
    join();
    const timer = setInterval(join, RENEW_MILLIS);
    return () => {
      clearInterval(timer);
      void api.delete(ROUTE, { path: { key } }).catch(() => undefined);
    };
  }, [key]);

  const others = editors.filter((name) => name !== me);
  if (others.length === 0) return null;
  const label = `Also here: ${list(others)}`;
  return (
    <span className="presence" role="img" aria-label={label} title={label}>
      {others.slice(0, MOST_SHOWN).map((name) => (
        <span key={name}>{initials(name)}</span>
      ))}
      {others.length > MOST_SHOWN && <span>+{others.length - MOST_SHOWN}</span>}
    </span>
  );
}

function initials(name: string): string {
  return (name.match(/(?<![\p{L}\p{N}])[\p{L}\p{N}]/gu) ?? ["?"]).slice(0, 2).join("").toUpperCase();
}
