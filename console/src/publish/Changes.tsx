import type { Difference } from "../model/differences";
import { pointerOf, type Json, type Path } from "../model/json";
import { writeYaml } from "../model/yaml";
import { Badge } from "../ui/Badge";
import { list } from "../ui/format";
import { authorsOf, type Touch } from "./authors";
import { placeOf } from "./places";

const KINDS = {
  added: ["good", "Added"],
  removed: ["bad", "Removed"],
  changed: ["warn", "Changed"],
  renamed: ["info", "Renamed"],
  moved: ["info", "Moved"],
  reordered: ["warn", "Reordered"],
} as const;

export function Place({ path }: { path: Path }) {
  return <span className="place">{placeOf(path)}</span>;
}

export function Value({ value }: { value: unknown }) {
  if (value === undefined) return <span className="muted">nothing</span>;
  return (
    <code className="value">
      {typeof value === "string" && value !== "" ? value : writeYaml(value as Json).trimEnd()}
    </code>
  );
}

/** `touches` tell who made each change. */
export function Changes({ changes, touches = [] }: { changes: Difference[]; touches?: Touch[] }) {
  return (
    <ul className="changes" aria-label="Differences" tabIndex={0}>
      {changes.map((change) => {
        const { path, kind, before, after } = change;
        return (
          <li key={kind + pointerOf(path)}>
            <Badge tone={KINDS[kind][0]}>{KINDS[kind][1]}</Badge>
            <Place path={path} />
            <span className="muted">{list(authorsOf(change, touches))}</span>
            <div className="values">
              {kind !== "added" && (
                <del>
                  <Value value={before} />
                </del>
              )}
              {kind !== "added" && kind !== "removed" && <span aria-hidden>→</span>}
              {kind !== "removed" && (
                <ins>
                  <Value value={after} />
                </ins>
              )}
            </div>
          </li>
        );
      })}
    </ul>
  );
}
