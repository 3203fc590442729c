import type { Change, DraftEdit } from "../api/types";
import { isWithin, pathOf, show, type Json, type Path } from "../model/json";
import { writeYaml } from "../model/yaml";
import { Badge } from "../ui/Badge";
import { list } from "../ui/format";

const KINDS = { added: ["good", "Added"], removed: ["bad", "Removed"], changed: ["warn", "Changed"] } as const;

export function Place({ path }: { path: Path }) {
  const inStep = path[0] === "steps" && path.length > 1;
  return <span className="place">{(inStep ? path.slice(1) : path).join(" › ")}</span>;
}

export function Value({ value }: { value: unknown }) {
  if (value === undefined) return <span className="muted">nothing</span>;
  return <code className="value">{typeof value === "string" ? show(value) : writeYaml(value as Json).trimEnd()}</code>;
}

/** `edits` tell who made each change. */
export function Changes({ changes, edits = [] }: { changes: Change[]; edits?: DraftEdit[] }) {
  const touches = edits.map(({ author, set, unset }) => ({
    author,
    paths: [...Object.keys(set), ...unset].map(pathOf),
  }));
  const authorsOf = (path: Path) => [
    ...new Set(
      touches.flatMap(({ author, paths }) =>
        author !== null && paths.some((touched) => isWithin(touched, path) || isWithin(path, touched)) ? author : [],
      ),
    ),
  ];
  return (
    <ul className="changes" aria-label="Differences" tabIndex={0}>
      {changes.map(({ path, kind, before, after }) => (
        <li key={path}>
          <Badge tone={KINDS[kind][0]}>{KINDS[kind][1]}</Badge>
          <Place path={pathOf(path)} />
          <span className="muted">{list(authorsOf(pathOf(path)))}</span>
          <div className="values">
            {kind !== "added" && (
              <del>
                <Value value={before} />
              </del>
            )}
            {kind === "changed" && <span aria-hidden>→</span>}
            {kind !== "removed" && (
              <ins>
                <Value value={after} />
              </ins>
            )}
          </div>
        </li>
      ))}
    </ul>
  );
}
