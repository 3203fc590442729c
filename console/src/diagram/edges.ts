import { MarkerType } from "@xyflow/react";
import { START } from "../model/flow";
import type { Placed } from "./boxes";
import type { CardOutlet } from "./cards";
import type { LinkEdge, Markings } from "./graph";
import { laneFor } from "./lanes";
import { LEFT, portsOf, TOP } from "./ports";
import { cornersTo } from "./sideways";

const COLOURS = { taken: "accent", gained: "good", lost: "bad", unvisited: "line" };
const LABEL = { labelBgPadding: [8, 1] as [number, number], labelBgBorderRadius: 11 };

/** The lines between the cards that are shown. */
export function edgesOf(boxes: Placed[], markings: Markings): LinkEdge[] {
  const byId = new Map(boxes.map((box) => [box.id, box]));

  function edgeOf(box: Placed, outlet: CardOutlet, end: Placed): LinkEdge {
    const target = end.id;
    const link = { source: box.id, outlet: outlet.id, target };
    const look = markings.edge?.(link);
    const [isUndo, isAstray] = [outlet.kind === "undo", outlet.astray.includes(target)];
    const colour = isAstray ? "bad" : isUndo ? "violet" : COLOURS[look ?? "unvisited"];
    const label = markings.edgeLabel?.(link);
    const { x = 0, y = 0 } = portsOf(box).find(({ id }) => id === outlet.id) ?? {};
    const [from, to] = [
      { x: box.x + x, y: box.y + y },
      { x: end.x + end.width / 2, y: end.y },
    ];
    const isBack = !isUndo && to.y < from.y;
    const beside = boxes.filter(({ scope }) => scope === end.scope);
    const corners = isUndo || isAstray ? undefined : cornersTo(end, box, from, beside);
    const lane = isUndo || isBack || isAstray || corners ? undefined : laneFor(from, to, beside);
    return {
      id: [box.id, outlet.id, target].map(encodeURIComponent).join("/"),
      data: { ...link, lane, corners },
      source: box.id,
      sourceHandle: outlet.id,
      target,
      targetHandle: corners || (isUndo && end.x > from.x) ? LEFT : TOP,
      type: corners ? "side" : isBack ? "back" : lane === undefined ? "default" : "lane",
      className: [look, outlet.beside && "beside", isUndo && "undo", isAstray && "astray"].filter(Boolean).join(" "),
      ariaLabel:
        (isUndo ? `${box.title} is undone by ${target}` : `From ${box.title} to ${target}`) +
        (label ? `, ${label}` : ""),
      ...(label && { label, ...LABEL }),
      markerEnd: { type: MarkerType.ArrowClosed, color: `var(--${colour})` },
    };
  }

  return boxes.flatMap((box) =>
    box.outlets.flatMap((outlet) =>
      [...new Set(outlet.targets)].flatMap((target) => {
        const end = byId.get(target);
        return end && target !== START ? edgeOf(box, outlet, end) : [];
      }),
    ),
  );
}
