import { keepPreviousData, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { History, Trash2 } from "lucide-react";
import { useMemo } from "react";
import { versionQuery } from "../api/queries";
import type { Flow, FlowVersion } from "../api/types";
import { Diagram } from "../diagram/Diagram";
import type { Marking, Markings } from "../diagram/graph";
import { differencesBetween, type Difference } from "../model/differences";
import { retarget } from "../model/commands";
import { ownerOf, type FlowJson } from "../model/flow";
import { withValue } from "../model/json";
import { scopeOf, splitPath, stepIds, stepOf, stepPath } from "../model/nesting";
import { Changes } from "../publish/Changes";
import { PublishDialog } from "../publish/PublishDialog";
import { versionSource } from "../publish/sources";
import { DeleteFlowDialog } from "../repair/DeleteFlowDialog";
import { useMay } from "../shell/session";
import { Badge } from "../ui/Badge";
import { DialogButton } from "../ui/DialogButton";
import { Panel } from "../ui/Page";
import { Loaded } from "../ui/States";
import { Time } from "../ui/Time";
import { useFilters } from "../ui/useFilters";
import { Unpublished, useFlowPage } from "./FlowFrame";

const PAGE_SIZE = 10;

const MARKS = {
  added: { look: "added", tags: [{ tone: "good", text: "Added", meaning: "added" }] },
  removed: { look: "removed", tags: [{ tone: "bad", text: "Removed", meaning: "removed" }] },
  changed: { look: "changed", tags: [{ tone: "warn", text: "Changed", meaning: "changed" }] },
  renamed: { look: "changed", tags: [{ tone: "info", text: "Renamed", meaning: "renamed" }] },
  moved: { look: "changed", tags: [{ tone: "info", text: "Moved", meaning: "moved to another scope" }] },
  reordered: {},
} satisfies Record<Difference["kind"], Marking>;

interface Comparison {
  before: FlowJson;
  after: FlowJson;
  changes: Difference[];
}

export function VersionsPage() {
  const { key, flow } = useFlowPage();
  return flow ? <Versions flow={flow} /> : <Unpublished flowKey={key} />;
}

function Versions({ flow }: { flow: Flow }) {
  const { key, version: current } = flow;
  const filters = useFilters();
  const mayDelete = useMay("admin");
  const to = Number(filters.get("to") ?? current);
  const from = Number(filters.get("from") ?? Math.max(1, to - 1));
  const comparison = useQuery({
    queryKey: ["comparison", key, from, to],
    queryFn: async ({ client }): Promise<Comparison> => {
      const before = (await client.query(versionQuery(key, from))).flow as FlowJson;
      const after = (await client.query(versionQuery(key, to))).flow as FlowJson;
      return { before, after, changes: differencesBetween(before, after) };
    },
    placeholderData: keepPreviousData,
  });
  const picker = (name: "from" | "to", value: number) => (
    <select
      aria-label={`Compare ${name}`}
      value={value}
      onChange={({ target }) => filters.set({ from: String(from), to: String(to), [name]: target.value })}
    >
      {Array.from({ length: current }, (_, i) => (
        <option key={i} value={current - i}>
          Version {current - i}
        </option>
      ))}
    </select>
  );
  return (
    <div className="split">
      <div className="canvas">
        <Loaded query={comparison}>{(compared) => <ComparedDiagram {...compared} />}</Loaded>
      </div>
      <aside aria-label="Versions">
        <Panel title="Compare">
          <div className="row">
            {picker("from", from)} → {picker("to", to)}
          </div>
          {comparison.data?.changes.length === 0 && <p className="muted">Nothing differs.</p>}
          {comparison.data && comparison.data.changes.length > 0 && <Changes changes={comparison.data.changes} />}
        </Panel>
        <VersionList flow={flow} shown={to} onShow={(version) => filters.set({ from: "", to: String(version) })} />
        {mayDelete && (
          <Panel title="The whole flow">
            <span>
              <DialogButton
                detached
                className="small danger"
                dialog={(close) => <DeleteFlowDialog flowKey={key} onClose={close} />}
              >
                <Trash2 /> Delete the flow…
              </DialogButton>
            </span>
          </Panel>
        )}
      </aside>
    </div>
  );
}

/** The later version, together with the steps that it no longer has. */
function ComparedDiagram({ before, after, changes }: Comparison) {
  const { flow, markings } = useMemo(() => {
    const ofSteps = changes.filter(({ path }) => splitPath(path).rest.length === 0);
    const kinds = new Map(ofSteps.map(({ path, kind }) => [ownerOf(path), kind]));
    const newIds = new Map(
      ofSteps.filter(({ kind }) => kind === "renamed").map((change) => [change.before, ownerOf(change.path)]),
    );
    const changed = new Set(changes.map(({ path }) => ownerOf(path)));
    const earlier = retarget(before, (target) => newIds.get(target) ?? target);
    const removed = stepIds(earlier).filter((id) => kinds.get(id) === "removed");
    const both = removed.reduce((sum, id) => {
      const scope = scopeOf(earlier, id);
      const path = [...stepPath(sum, newIds.get(scope) ?? scope), "steps", id];
      // Of a scope's steps, each that is gone too comes by itself.
      return withValue(withValue(sum, path, stepOf(earlier, id)), [...path, "steps"], undefined);
    }, after);
    return {
      flow: removed.length > 0 ? withValue(both, ["layout"], undefined) : both,
      markings: {
        step: (id) => (changed.has(id) ? MARKS[kinds.get(id) ?? "changed"] : {}),
        edge: ({ source }) => (kinds.get(source) === "removed" ? "unvisited" : undefined),
      } satisfies Markings,
    };
  }, [before, after, changes]);
  return <Diagram key={stepIds(flow).join()} flow={flow} markings={markings} />;
}

function VersionList({
  flow: { key, version: current },
  shown,
  onShow,
}: {
  flow: Flow;
  shown: number;
  onShow: (version: number) => void;
}) {
  const versions = useInfiniteQuery({
    queryKey: ["versions", key, current],
    initialPageParam: current,
    queryFn: ({ client, pageParam: newest }) =>
      Promise.all(
        Array.from({ length: Math.min(PAGE_SIZE, newest) }, (_, i) => client.query(versionQuery(key, newest - i))),
      ),
    getNextPageParam: (_page: FlowVersion[], _pages, newest) => (newest > PAGE_SIZE ? newest - PAGE_SIZE : undefined),
    placeholderData: keepPreviousData,
  });
  return (
    <Panel title="History">
      <Loaded query={versions}>
        {({ pages }) => (
          <ul className="versions">
            {pages.flat().map(({ version, publishedAt, publishedBy }) => (
              <li key={version} aria-current={version === shown}>
                <div>
                  <button className="link" onClick={() => onShow(version)}>
                    Version {version}
                  </button>
                  <div className="muted">
                    Published <Time value={publishedAt} /> {publishedBy !== null && `by ${publishedBy}`}
                  </div>
                </div>
                {version === current ? (
                  <Badge tone="good">Current</Badge>
                ) : (
                  <DialogButton
                    needs="editor"
                    className="small"
                    label={`Roll back to version ${version}`}
                    detached
                    dialog={(close) => <PublishDialog source={versionSource(key, version)} onClose={close} />}
                  >
                    <History /> Roll back
                  </DialogButton>
                )}
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      {versions.hasNextPage && <button onClick={() => void versions.fetchNextPage()}>Show earlier ones</button>}
    </Panel>
  );
}
