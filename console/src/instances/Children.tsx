import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { api } from "../api/client";
import { LARGEST_PAGE, REFRESH } from "../api/queries";
import type { Instance } from "../api/types";
import { number } from "../ui/format";
import { links } from "../ui/links";
import { Panel } from "../ui/Page";
import { filtersOf, searchOf, type Filters } from "./search";
import { Standing } from "./Standing";

const SHOWN = 5;

/** Each with the filters of the list that it opens. */
const GROUPS = [
  ["In all", {}],
  ["Active or paused", { state: "live" }],
  ["With an incident", { hasIncident: "true" }],
  ["Held", { held: "true" }],
  ["Failed", { state: "failed" }],
] as const;

/** The instances that this one has called, if there are any. Those in trouble are shown first. */
export function Children({ parent: { id, endedAt } }: { parent: Instance }) {
  const searchFor = (group: Partial<Filters>) => searchOf(filtersOf((name) => (name === "parent" ? id : group[name])));
  const { data } = useQuery({
    queryKey: ["children", id, endedAt],
    queryFn: async ({ signal }) => {
      const first = async (group: Partial<Filters>) =>
        (await api.post("/search/instances", { body: { ...searchFor(group), limit: SHOWN }, signal })).items;
      const newest = await first({});
      if (newest.length === 0) return null;
      const troubled = await Promise.all([first({ hasIncident: "true" }), first({ held: "true" })]);
      const some = new Map([...troubled.flat(), ...newest].map((child) => [child.id, child]));
      const counts = await Promise.all(
        GROUPS.map(([, group]) => api.post("/search/instances/count", { body: searchFor(group), signal })),
      );
      return { some: [...some.values()].slice(0, SHOWN), counts: counts.map((answer) => answer.count) };
    },
    refetchInterval({ state }) {
      const [all = 0, live = 0] = state.data?.counts ?? [];
      // The children of one that has ended are cancelled a moment later.
      return (endedAt === null || live > 0) && (all > LARGEST_PAGE ? REFRESH.costly : REFRESH.lists);
    },
  });
  return (
    data && (
      <Panel title="Children">
        <div className="counts">
          {GROUPS.map(
            ([title, group], i) =>
              Boolean(data.counts[i]) && (
                <Link key={title} to={links.instances({ parent: id, ...group })}>
                  <strong>{number(data.counts[i] ?? 0)}</strong> {title.toLowerCase()}
                </Link>
              ),
          )}
        </div>
        {data.some.map((child) => (
          <div key={child.id} className="row">
            <Link to={links.instance(child.id)}>{child.businessKey ?? child.id}</Link>
            <Standing instance={child} />
          </div>
        ))}
      </Panel>
    )
  );
}
