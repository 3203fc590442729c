import { replaceEqualDeep } from "@tanstack/react-query";
import { MarkerType, Position, type Edge, type Node } from "@xyflow/react";
import { useMemo, useState } from "react";
import { START, type FlowJson, type Point } from "../model/flow";
import type { Tone } from "../ui/Badge";
import { cardsOf, type Card } from "./cards";
import { positionsOf } from "./layout";

const HANDLE_SIZE = 11;

export interface Tag {
  tone: Tone;
  text: string;
  /** The same in full, for a pointer and a screen reader. */
  meaning: string;
}

/** What a view says about a step. */
export interface Marking {
  look?: "current" | "visited" | "unvisited" | "faulty" | "added" | "removed" | "changed";
  tags?: Tag[];
}

export interface Markings {
  step?: (id: string) => Marking;
  edge?: (link: Link) => "taken" | "unvisited" | undefined;
}

export type Link = { source: string; outlet: string; target: string };
export type StepNode = Node<{ card: Card; marking: Marking }, "step">;
export type LinkEdge = Edge<Link>;

export interface Graph {
  cards: Card[];
  positions: Map<string, Point>;
  nodes: StepNode[];
  edges: LinkEdge[];
}

/** Nodes and edges that have not changed stay the same objects, so that React Flow draws only the others again. */
export function useGraph(flow: FlowJson, markings: Markings): Graph {
  const cards = useMemo(() => cardsOf(flow), [flow]);
  const positions = useMemo(() => positionsOf(flow, cards), [flow, cards]);
  const fresh = useMemo(
    () => ({
      nodes: cards.map((card) => nodeOf(card, positions, markings.step?.(card.id) ?? {})),
      edges: cards.flatMap((card) => edgesOf(card, positions, markings)),
    }),
    [cards, positions, markings],
  );
  const [kept, keep] = useState({ fresh, shared: fresh });
  if (kept.fresh !== fresh) keep({ fresh, shared: replaceEqualDeep(kept.shared, fresh) });
  return { cards, positions, ...kept.shared };
}

function nodeOf(card: Card, positions: Map<string, Point>, marking: Marking): StepNode {
  const { id, width, height, outlets } = card;
  const handle = (x: number, y: number) => ({
    x: x - HANDLE_SIZE / 2,
    y: y - HANDLE_SIZE / 2,
    width: HANDLE_SIZE,
    height: HANDLE_SIZE,
  });
  return {
    id,
    type: "step",
    data: { card, marking },
    position: positions.get(id) ?? { x: 0, y: 0 },
    ariaLabel: [card.title, card.summary, ...(marking.tags ?? []).map(({ meaning }) => meaning)].join(", "),
    // With its size and handles given, a node needs no measuring.
    width,
    height,
    measured: { width, height },
    handles: [
      ...(id === START ? [] : [{ type: "target" as const, position: Position.Top, ...handle(width / 2, 0) }]),
      ...outlets.map((outlet, i) => ({
        id: outlet.id,
        type: "source" as const,
        position: Position.Bottom,
        ...handle(((i + 0.5) * width) / outlets.length, height),
      })),
    ],
  };
}

function edgesOf(card: Card, positions: Map<string, Point>, markings: Markings): LinkEdge[] {
  const bottom = (positions.get(card.id)?.y ?? 0) + card.height;
  return card.outlets.flatMap((outlet) =>
    [...new Set(outlet.targets)].flatMap((target) => {
      const end = positions.get(target);
      if (!end || target === START) return [];
      const link = { source: card.id, outlet: outlet.id, target };
      const look = markings.edge?.(link);
      return {
        id: [card.id, outlet.id, target].map(encodeURIComponent).join("/"),
        data: link,
        source: card.id,
        sourceHandle: outlet.id,
        target,
        type: end.y < bottom ? "back" : "default",
        className: [look, outlet.beside && "beside"].filter(Boolean).join(" "),
        ariaLabel: `From ${card.title} to ${target}`,
        markerEnd: { type: MarkerType.ArrowClosed, color: look === "taken" ? "var(--accent)" : "var(--line)" },
      };
    }),
  );
}
