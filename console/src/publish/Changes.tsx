import type { DraftEdit } from "../api/types";
import type { Difference } from "../model/differences";
import { isWithin, pathOf, pointerOf, type Json, type Path } from "../model/json";
import { writeYaml } from "../model/yaml";
import { Badge } from "../ui/Badge";
import { list } from "../ui/format";
import { placeOf } from "./places";

const KINDS = {
  added: ["good", "Added"],
  removed: ["bad", "Removed"],
  changed: ["warn", "Changed"],
  renamed: ["info", "Renamed"],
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

/** `edits` tell who made each change. */
export function Changes({ changes, edits = [] }: { changes: Difference[]; edits?: DraftEdit[] }) {
  const touches = edits.map(({ author, set, unset }) => ({
    author,
    paths: [...Object.keys(set), ...unset].map(pathOf),
  }));
  const authorsOf = ({ path, kind }: Difference) => [
    ...new Set(
      touches.flatMap(({ author, paths }) =>
        author !== null &&
        paths.some((touched) => isWithin(path, touched) || (kind !== "renamed" && isWithin(touched, path)))
          ? author
          : [],
      ),
    ),
  ];
  return (
    <ul className="changes" aria-label="Differences" tabIndex={0}>
      {changes.map((change) => {
        const { path, kind, before, after } = change;
        return (
          <li key={kind + pointerOf(path)}>
            <Badge tone={KINDS[kind][0]}>{KINDS[kind][1]}</Badge>
            <Place path={path} />
            <span className="muted">{list(authorsOf(change))}</span>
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
