import { Position } from "@xyflow/react";
import { START, type Point } from "../model/flow";
import type { Placed } from "./boxes";
import { HEAD_HEIGHT, labelsHeight, outletsOn, type Side } from "./cards";

/** The ids of the two at which lines arrive. No way out has either. */
export const [TOP, LEFT] = ["$top", "$left"];

/** Where lines meet a card, from its corner. */
export interface Port extends Point {
  id: string;
  type: "source" | "target";
  position: Position;
}

export function portsOf(box: Placed): Port[] {
  const { width, height } = box;
  const inlets: Port[] = [
    { id: TOP, type: "target", position: Position.Top, x: width / 2, y: 0 },
    { id: LEFT, type: "target", position: Position.Left, x: 0, y: HEAD_HEIGHT / 2 },
  ];
  const along = (side: Side, y: number) =>
    outletsOn(box, side).map(({ id, targets }, i, all): Port => {
      // A frame's only way in begins straight above its first step.
      const first = side === "head" && all.length === 1 ? box.inner.find((each) => each.id === targets[0]) : undefined;
      const x = first ? first.x + first.width / 2 - box.x : ((i + 0.5) * width) / all.length;
      return { id, type: "source", position: Position.Bottom, x, y };
    });
  return [
    ...(box.id === START ? [] : inlets),
    ...along("head", HEAD_HEIGHT + labelsHeight(box, "head")),
    ...along("foot", height),
    ...outletsOn(box, "right").map(({ id }): Port => ({
      id,
      type: "source",
      position: Position.Right,
      x: width,
      y: HEAD_HEIGHT / 2,
    })),
  ];
}
