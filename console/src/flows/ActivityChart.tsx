import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api } from "../api/client";
import { REFRESH } from "../api/queries";
import type { ActivitySlice } from "../api/types";
import { compact, moment, number } from "../ui/format";
import { Panel } from "../ui/Page";
import { Segments } from "../ui/Segments";
import { Loaded } from "../ui/States";
import { useFilters } from "../ui/useFilters";

const SPANS = {
  hour: { span: "1h", slice: "2m", label: "Hour", begin: "An hour ago" },
  day: { span: "24h", slice: "1h", label: "Day", begin: "24 hours ago" },
  week: { span: "7d", slice: "6h", label: "Week", begin: "7 days ago" },
};
type Span = keyof typeof SPANS;
const NAMES = Object.keys(SPANS) as Span[];

export function ActivityChart({ flowKey: key }: { flowKey: string }) {
  const filters = useFilters();
  const name = NAMES.find((option) => option === filters.get("chart")) ?? "hour";
  const { span, slice, begin } = SPANS[name];
  const activity = useQuery({
    queryKey: ["activity", key, name],
    queryFn: () => api.get("/flows/{key}/activity", { path: { key }, query: { span, slice } }),
    refetchInterval: name === "hour" ? REFRESH.cheap : REFRESH.costly,
    placeholderData: keepPreviousData,
  });
  return (
    <Panel
      title="Starts and finishes"
      actions={
        <Segments
          small
          label="Period"
          options={NAMES.map((option) => [option, SPANS[option].label] as const)}
          value={name}
          onChange={(chart) => filters.set({ chart })}
        />
      }
    >
      <Loaded query={activity}>{({ items }) => <Bars slices={items} begin={begin} />}</Loaded>
    </Panel>
  );
}

function Bars({ slices, begin }: { slices: ActivitySlice[]; begin: string }) {
  const highest = Math.max(1, ...slices.flatMap(({ started, finished }) => [started, finished]));
  const total = (name: "started" | "finished") =>
    `${number(slices.reduce((sum, slice) => sum + slice[name], 0))} ${name}`;
  return (
    <div className="chart">
      <span className="hint">{compact(highest)}</span>
      <div className="bars" role="img" aria-label={`${total("started")} and ${total("finished")}`}>
        {slices.map(({ from, started, finished }) => (
          <div key={from} title={`From ${moment(from)}: ${number(started)} started, ${number(finished)} finished`}>
            <span className="started" style={{ height: `${(100 * started) / highest}%` }} />
            <span className="finished" style={{ height: `${(100 * finished) / highest}%` }} />
          </div>
        ))}
      </div>
      <div className="row hint">
        <span>{begin}</span>
        <span>Now</span>
      </div>
      <div className="key">
        <span className="started" /> {total("started")} <span className="finished" /> {total("finished")}
      </div>
    </div>
  );
}
