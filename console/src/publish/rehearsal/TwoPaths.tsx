import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChevronRight, MailX } from "lucide-react";
import { useState } from "react";
import { api } from "../../api/client";
import type { Rehearsal, RehearsedInstance } from "../../api/types";

import { count } from "../../ui/format";
import { links } from "../../ui/links";
import { Failure, Loading } from "../../ui/States";
import { Value } from "../Changes";
import { elapsed, REASONS, rowsOf, type Row } from "./findings";

const MOST_ROWS_ALIKE = 5;

/** One of the samples as it ran, beside how it would have. */
export function TwoPaths({ rehearsal: { flow: key, id }, sampleIds }: { rehearsal: Rehearsal; sampleIds: string[] }) {
  const [place, setPlace] = useState(0);
  const instanceId = sampleIds[place % sampleIds.length] ?? "";
  const { data: instance, error } = useQuery({
    queryKey: ["rehearsed", key, id, instanceId],
    queryFn: ({ signal }) =>
      api.get("/flows/{key}/rehearsals/{id}/instances/{instanceId}", { path: { key, id, instanceId }, signal }),
    placeholderData: keepPreviousData,
    staleTime: "static",
  });
  return (
    <div className="two-paths">
      <div className="rehearsal-head">
        <span>
          <span className="muted">For example </span>
          <a href={links.instance(instanceId)} target="_blank" rel="noreferrer">
            {instance?.businessKey ?? instanceId}
          </a>
        </span>
        {sampleIds.length > 1 && (
          <button className="small" onClick={() => setPlace(place + 1)}>
            Another <ChevronRight />
          </button>
        )}
      </div>
      {error ? <Failure error={error} /> : instance ? <Paths instance={instance} /> : <Loading />}
    </div>
  );
}

function Paths({ instance }: { instance: RehearsedInstance }) {
  const { difference, reason, was, now, startedAt } = instance;
  if (!was || !now) return <p className="muted">It cannot be run again: {reason && REASONS[reason]}.</p>;
  const rows = rowsOf(instance);
  const parting = rows.findIndex((row) => row.was?.differs || row.now?.differs);
  // A long way that both have gone is not what the reader has come for.
  const hidden = parting > MOST_ROWS_ALIKE ? parting - 2 : 0;
  return (
    <table aria-label="Both paths">
      <thead>
        <tr>
          <th>After</th>
          <th>It was</th>
          <th>It would have been</th>
        </tr>
      </thead>
      <tbody>
        {hidden > 0 && (
          <tr className="muted">
            <td />
            <td colSpan={2}>{count(hidden, "step")} alike</td>
          </tr>
        )}
        {rows.map(
          (row, index) =>
            index >= hidden && (
              <tr key={index}>
                <th scope="row" title={row.at}>
                  {index === 0
                    ? "start"
                    : (index === hidden || row.at !== rows[index - 1]?.at) &&
                      elapsed(Date.parse(row.at) - Date.parse(startedAt))}
                </th>
                <td>
                  <Stop stop={row.was} tone="bad" />
                  {row.late && (
                    <div className="stop late">
                      <span>
                        <MailX /> Too late
                      </span>
                      <small>{row.late}</small>
                    </div>
                  )}
                </td>
                <td>
                  <Stop stop={row.now} tone="good" />
                </td>
              </tr>
            ),
        )}
      </tbody>
      <tfoot>
        {(difference?.kind === "value" || difference?.kind === "input") && (
          <tr>
            <th scope="row">{difference.variable ?? "input"}</th>
            <td>
              <Value value={difference.was} />
            </td>
            <td>
              <Value value={difference.now} />
            </td>
          </tr>
        )}
        <tr className="muted">
          <td />
          <td>{was.end ?? "still live"}</td>
          <td>{now.end ?? (reason && `From here ${REASONS[reason]}`)}</td>
        </tr>
      </tfoot>
    </table>
  );
}

function Stop({ stop, tone }: { stop: Row["was"]; tone: "good" | "bad" }) {
  return (
    stop && (
      <div className={stop.differs ? `stop differs ${tone}` : "stop"}>
        <span>{stop.step}</span>
        {stop.by && <small>by {stop.by}</small>}
      </div>
    )
  );
}
