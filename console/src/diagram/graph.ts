import { replaceEqualDeep } from "@tanstack/react-query";
import type { Edge, Node } from "@xyflow/react";
import { useCallback, useMemo, useState } from "react";
import type { FlowJson, Point } from "../model/flow";
import { scopesAround, withInner } from "../model/nesting";
import type { Tone } from "../ui/Badge";
import type { Placed } from "./boxes";
import { cardsOf, type Card } from "./cards";
import { edgesOf } from "./edges";
import { viewOf, type View } from "./folding";
import { layoutOf } from "./layout";
import { portsOf, type Port } from "./ports";

const HANDLE_SIZE = 11;

/** Frames lie under the lines and the cards. A selected one is raised by 1,000, and must stay under those in it. */
const FRAME_LAYERS = { lowest: -1_000_000, apart: 2_000 };

/** What a folded frame must not hide, from the most pressing. */
const TELLING_LOOKS = [
  ["faulty", "bad"],
  ["current", "info"],
  ["removed", "warn"],
  ["added", "warn"],
  ["changed", "warn"],
] as const;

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
  edge?: (link: Link) => "taken" | "unvisited" | "gained" | "lost" | undefined;
  edgeLabel?: (link: Link) => string | undefined;
}

export type Link = { source: string; outlet: string; target: string };
export type StepNode = Node<{ card: Card; ports: Port[]; isEmpty: boolean; marking: Marking }, "step">;
export type LinkEdge = Edge<Link & { lane?: number; corners?: Point[] }>;

export interface Graph extends View {
  /** Of all steps, whether they are shown or not. */
  cards: Card[];
  /** With every frame open. */
  layout: Placed[];
  nodes: StepNode[];
  edges: LinkEdge[];
  fold: (ids: string[], isFolded: boolean) => void;
}

/** Nodes and edges that have not changed stay the same objects, so that React Flow draws only the others again. */
export function useGraph(flow: FlowJson, markings: Markings): Graph {
  const [foldedIds, setFoldedIds] = useState<ReadonlySet<string>>(new Set());
  const cards = useMemo(() => cardsOf(flow), [flow]);
  const layout = useMemo(() => layoutOf(flow, cards), [flow, cards]);
  const view = useMemo(() => viewOf(layout, foldedIds), [layout, foldedIds]);
  const fresh = useMemo(() => {
    const markingOf = (id: string) => markings.step?.(id) ?? {};
    const hiddenIn = (id: string) => (foldedIds.has(id) ? withInner(flow, [id]).slice(1) : []);
    return {
      nodes: view.boxes.map((box) =>
        nodeOf(box, scopesAround(flow, box.id).length, withHidden(markingOf(box.id), hiddenIn(box.id), markingOf)),
      ),
      edges: edgesOf(view.boxes, markings),
    };
  }, [flow, view, foldedIds, markings]);
  const [kept, keep] = useState({ fresh, shared: fresh });
  if (kept.fresh !== fresh) keep({ fresh, shared: replaceEqualDeep(kept.shared, fresh) });
  const fold = useCallback(
    (ids: string[], isFolded: boolean) =>
      setFoldedIds((before) => new Set(isFolded ? [...before, ...ids] : [...before].filter((id) => !ids.includes(id)))),
    [],
  );
  return { cards, layout, fold, ...view, ...kept.shared };
}

function withHidden(own: Marking, hidden: string[], markingOf: (id: string) => Marking): Marking {
  for (const [look, tone] of TELLING_LOOKS) {
    const ids = hidden.filter((id) => markingOf(id).look === look);
    if (ids.length === 0) continue;
    const meaning = ids
      .map((id) => [id, ...(markingOf(id).tags ?? []).map((tag) => tag.meaning)].join(": "))
      .join("\n");
    const tags = [...(own.tags ?? []), { tone, text: `${ids.length} inside`, meaning }];
    return { look: look === "faulty" ? look : (own.look ?? (tone === "warn" ? "changed" : look)), tags };
  }
  return own;
}

function nodeOf(box: Placed, depth: number, marking: Marking): StepNode {
  const { x, y, inner, ...card } = box;
  const { id, width, height } = card;
  const ports = portsOf(box);
  return {
    id,
    type: "step",
    data: { card, ports, isEmpty: inner.length === 0, marking },
    position: { x, y },
    className: card.isFrame ? "framing" : undefined,
    zIndex: card.isFrame ? FRAME_LAYERS.lowest + depth * FRAME_LAYERS.apart : 0,
    ariaLabel: [
      card.title,
      card.summary,
      ...(card.scope === undefined ? [] : [`in ${card.scope}`]),
      ...(marking.tags ?? []).map(({ meaning }) => meaning),
    ].join(", "),
    // With its size and handles given, a node needs no measuring.
    width,
    height,
    measured: { width, height },
    handles: ports.map((port) => ({
      ...port,
      x: port.x - HANDLE_SIZE / 2,
      y: port.y - HANDLE_SIZE / 2,
      width: HANDLE_SIZE,
      height: HANDLE_SIZE,
    })),
  };
}
