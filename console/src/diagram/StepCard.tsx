import { Handle, Position, type NodeProps } from "@xyflow/react";
import { CircleHelp, Play } from "lucide-react";
import { memo } from "react";
import { STEP_KINDS } from "../steps/kinds";
import type { StepNode } from "./graph";
import { CATCH_KINDS } from "./kinds";

const START_KIND = { icon: Play, family: "edge" };
const UNKNOWN_KIND = { icon: CircleHelp, family: "edge" };

function StepCardView({ data: { card, marking }, isConnectable }: NodeProps<StepNode>) {
  const { type, outlets } = card;
  const { icon: Icon, family } = type === "start" ? START_KIND : type ? STEP_KINDS[type] : UNKNOWN_KIND;
  return (
    <div className={`card ${marking.look ?? ""}`}>
      {type !== "start" && <Handle type="target" position={Position.Top} isConnectableStart={false} />}
      <div className="card-head" title={`${card.title}\n${card.summary}`}>
        <span className={`glyph ${family}`}>
          <Icon />
        </span>
        <strong>{card.title}</strong>
        <span className="summary">{card.summary}</span>
      </div>
      {outlets.length > 1 && (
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
      )}
      {outlets.map(({ id, targets }, i) => (
        <Handle
          key={id}
          id={id}
          type="source"
          position={Position.Bottom}
          isConnectable={isConnectable}
          className={targets.length === 0 ? "free" : undefined}
          style={{ left: `${(100 * (i + 0.5)) / outlets.length}%` }}
        />
      ))}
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
