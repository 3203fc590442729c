import { useMemo, useState } from "react";
import type { Graph, Link } from "../diagram/graph";
import { outletsOf, START } from "../model/flow";
import { stepPath } from "../model/nesting";
import { addressOf, flowOf, idOf, type Parts } from "../model/parts";
import type { DraftSession } from "./session/DraftSession";

/** What is selected stays so when it is renamed, or when the case that a line leaves from is moved. */
export function useSelection(session: DraftSession, parts: Parts, graph: Graph, initial: string[]) {
  const [chosen, setChosen] = useState<ReadonlySet<string>>(
    () => new Set(initial.map((id) => stepIdentity(parts, id))),
  );
  const identityOf = (id: string) => {
    const link = graph.edges.find((edge) => edge.id === id)?.data;
    return link ? linkIdentity(parts, link) : stepIdentity(parts, id);
  };
  const { cards, edges } = graph;
  const selection = useMemo(() => {
    const steps = cards.map(({ id }) => id).filter((id) => chosen.has(stepIdentity(parts, id)));
    const hasLinks = chosen.size > steps.length;
    return { steps, links: edges.filter(({ data }) => hasLinks && data && chosen.has(linkIdentity(parts, data))) };
  }, [cards, edges, chosen, parts]);
  return {
    ...selection,
    /** The steps may have been added just now. */
    select: (ids: string[]) => setChosen(new Set(ids.map((id) => stepIdentity(session.parts, id)))),
    /** By the ids of nodes and of edges. */
    pick: (picks: { id: string; selected: boolean }[]) => {
      const identified = picks.map(({ id, selected }) => [identityOf(id), selected] as const);
      setChosen((before) => {
        const after = new Set(before);
        for (const [identity, selected] of identified) {
          if (selected) after.add(identity);
          else after.delete(identity);
        }
        return after;
      });
    },
  };
}

function stepIdentity(parts: Parts, id: string): string {
  return id === START ? START : idOf(addressOf(parts, stepPath(flowOf(parts), id)));
}

function linkIdentity(parts: Parts, { source, outlet, target }: Link): string {
  const path = outletsOf(flowOf(parts), source).find(({ id }) => id === outlet)?.path ?? [];
  return `${idOf(addressOf(parts, path))} ${stepIdentity(parts, target)}`;
}
