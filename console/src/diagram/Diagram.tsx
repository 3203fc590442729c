import { Background, Controls, MiniMap, ReactFlow, type ReactFlowProps } from "@xyflow/react";
import { useState, useSyncExternalStore } from "react";
import type { FlowJson } from "../model/flow";
import { BackEdge } from "./BackEdge";
import { useGraph, type Graph, type LinkEdge, type Markings, type StepNode } from "./graph";
import { LaneEdge } from "./LaneEdge";
import { SideEdge } from "./SideEdge";
import { FoldContext, StepCard } from "./StepCard";

const NODE_TYPES = { step: StepCard };
const EDGE_TYPES = { back: BackEdge, side: SideEdge, lane: LaneEdge };
const FIT = { maxZoom: 1, padding: "28px" } as const;
const NO_ATTRIBUTION = { hideAttribution: true };

/** A flow with more steps opens at a readable size around one of them, with a map of the whole. */
const MOST_FITTED = 24;

type SurfaceProps = ReactFlowProps<StepNode, LinkEdge> & { nodes: StepNode[]; focus?: string; fold: Graph["fold"] };

/** What the builder's canvas and the diagrams that only show have in common. */
export function Surface({ focus, fold, children, ...props }: SurfaceProps) {
  const isLarge = props.nodes.length > MOST_FITTED;
  const [{ fit, viewport }] = useState(() => {
    const centre = props.nodes.find(({ id }) => id === focus) ?? props.nodes.slice(1).find(({ data }) => data.isEmpty);
    if (!isLarge || !centre) return { fit: FIT };
    // Only steps in sight are drawn, and nothing is fitted until one has been.
    return {
      fit: { maxZoom: 0.8, nodes: [centre] },
      viewport: { x: -centre.position.x, y: -centre.position.y, zoom: 1 },
    };
  });
  return (
    <FoldContext value={fold}>
      <ReactFlow
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        proOptions={NO_ATTRIBUTION}
        fitView
        fitViewOptions={fit}
        {...(viewport && { defaultViewport: viewport })}
        minZoom={0.05}
        maxZoom={1.5}
        onlyRenderVisibleElements={isLarge}
        deleteKeyCode={null}
        panOnScroll
        {...props}
      >
        <Background gap={16} />
        <Controls showInteractive={false} fitViewOptions={FIT} />
        {isLarge && <MiniMap pannable zoomable nodeClassName={({ className = "" }) => className} />}
        {children}
      </ReactFlow>
    </FoldContext>
  );
}

interface DiagramProps {
  flow: FlowJson;
  markings: Markings;
  focus?: string;
  onOpen?: (step: string) => void;
}

export function Diagram({ flow, markings, focus, onOpen }: DiagramProps) {
  const { nodes, edges, fold } = useGraph(flow, markings);
  // It is fitted when it is made, so it is made anew when a phone is turned or a window resized.
  const width = useSyncExternalStore(onResize, () => Math.round(innerWidth / 100));
  return (
    <div className={onOpen ? "diagram shown opens" : "diagram shown"}>
      <Surface
        key={width}
        aria-label="Diagram"
        nodes={nodes}
        edges={edges}
        focus={focus}
        fold={fold}
        nodesDraggable={false}
        nodesConnectable={false}
        edgesFocusable={false}
        onNodesChange={(changes) => {
          for (const change of changes) if (change.type === "select" && change.selected) onOpen?.(change.id);
        }}
      />
    </div>
  );
}

function onResize(listener: () => void) {
  addEventListener("resize", listener);
  return () => removeEventListener("resize", listener);
}
