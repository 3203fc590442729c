import { Handle, type NodeProps } from "@xyflow/react";
import { ChevronsDownUp, ChevronsUpDown, CircleHelp, Play } from "lucide-react";
import { createContext, memo, use } from "react";
import { STEP_KINDS } from "../steps/kinds";
import { IconButton } from "../ui/IconButton";
import { outletsOn, type Card, type Side } from "./cards";
import type { Graph, StepNode } from "./graph";
import { CATCH_KINDS } from "./kinds";

const START_KIND = { icon: Play, family: "edge" };
const UNKNOWN_KIND = { icon: CircleHelp, family: "edge" };

export const FoldContext = createContext<Graph["fold"] | undefined>(undefined);

function StepCardView({ data: { card, ports, isEmpty, marking }, isConnectable }: NodeProps<StepNode>) {
  const { type, outlets, isFrame } = card;
  const { icon: Icon, family } = type === "start" ? START_KIND : type ? STEP_KINDS[type] : UNKNOWN_KIND;
  const shape = isFrame ? "frame" : type === "scope" && "folded";
  return (
    <div className={["card", shape, card.isUndoer && "undoer", marking.look].filter(Boolean).join(" ")}>
      <div className="card-head" title={`${card.title}\n${card.summary}`}>
        <span className={`glyph ${family}`}>
          <Icon />
        </span>
        <strong>{card.title}</strong>
        <span className="summary">{card.summary}</span>
        {shape && <FoldButton card={card} />}
      </div>
      <Labels card={card} side="head" />
      {isFrame && <div className="frame-body">{isEmpty && isConnectable && "Drag steps in here"}</div>}
      <Labels card={card} side="foot" />
      {ports.map(({ id, type: end, position, x, y }) => {
        const outlet = outlets.find((each) => each.id === id);
        const isUndo = outlet?.kind === "undo";
        return (
          <Handle
            key={id}
            id={id}
            type={end}
            position={position}
            isConnectable={isConnectable}
            isConnectableStart={end === "source"}
            title={isUndo && isConnectable ? "Drag to the step that undoes this one" : undefined}
            className={[outlet?.targets.length === 0 && "free", isUndo && "undo"].filter(Boolean).join(" ")}
            style={{ left: x, top: y }}
          />
        );
      })}
      <div className="tags">
        {marking.tags?.map(({ tone, text, meaning }) => (
          <span key={meaning} className={`tag ${tone}`} title={meaning}>
            {text}
          </span>
        ))}
      </div>
    </div>
  );
}

export const StepCard = memo(StepCardView);

function Labels({ card, side }: { card: Card; side: Side }) {
  const outlets = outletsOn(card, side);
  return (
    outlets.length > 1 && (
      <div className="card-foot">
        {outlets.map(({ id, label, cause }) => {
          const CauseIcon = cause && CATCH_KINDS[cause].icon;
          return (
            <span key={id} title={label}>
              {CauseIcon && <CauseIcon />}
              <span>{label}</span>
            </span>
          );
        })}
      </div>
    )
  );
}

/** Its click and its Enter are not the card's, which would take them to select it. */
function FoldButton({ card: { id, title, isFrame } }: { card: Card }) {
  const fold = use(FoldContext);
  return (
    <IconButton
      className="icon nodrag nopan"
      icon={isFrame ? ChevronsDownUp : ChevronsUpDown}
      label={`${isFrame ? "Fold" : "Unfold"} ${title}`}
      onKeyDown={(event) => ["Enter", " "].includes(event.key) && event.stopPropagation()}
      onClick={(event) => {
        event.stopPropagation();
        fold?.([id], isFrame);
      }}
    />
  );
}
