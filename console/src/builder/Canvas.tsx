import { SelectionMode, useReactFlow, type EdgeChange, type NodeChange, type OnConnectEnd } from "@xyflow/react";
import { useMemo, useState, type DragEvent } from "react";
import { Surface } from "../diagram/Diagram";
import type { LinkEdge, StepNode } from "../diagram/graph";
import { connect, move } from "../model/commands";
import type { Point } from "../model/flow";
import { PART_MEDIA_TYPE } from "./Palette";
import type { Editor, Part } from "./useEditor";

const GRID: [number, number] = [8, 8];
const ADDING_KEYS = ["Shift", "Control", "Meta"];

export function Canvas({ editor }: { editor: Editor }) {
  const { graph, selection } = editor;
  const view = useReactFlow();
  const [dragged, setDragged] = useState(new Map<string, Point>());

  const nodes = useMemo(
    () =>
      graph.nodes.map((node) =>
        selection.has(node.id) || dragged.has(node.id)
          ? { ...node, selected: selection.has(node.id), position: dragged.get(node.id) ?? node.position }
          : node,
      ),
    [graph.nodes, selection, dragged],
  );
  const edges = useMemo(
    () => graph.edges.map((edge) => (selection.has(edge.id) ? { ...edge, selected: true } : edge)),
    [graph.edges, selection],
  );

  function applySelection(changes: (NodeChange<StepNode> | EdgeChange<LinkEdge>)[]) {
    const picks = changes.filter((change) => change.type === "select");
    if (picks.length === 0) return;
    editor.setSelection((before) => {
      const after = new Set(before);
      for (const { id, selected } of picks) {
        if (selected) after.add(id);
        else after.delete(id);
      }
      return after;
    });
  }

  /** A drag is shown as it goes, and is one edit when it ends. */
  function applyMoves(changes: NodeChange<StepNode>[]) {
    const moves = changes.filter((change) => change.type === "position");
    if (moves.length === 0) return;
    const positions = new Map(moves.flatMap(({ id, position }) => (position ? [[id, position] as const] : [])));
    const isUnderWay = moves.some(({ dragging }) => dragging);
    setDragged(isUnderWay ? positions : new Map());
    if (!isUnderWay) editor.arrange((flow) => move(flow, positions), dragged.size > 0 ? undefined : "nudge");
  }

  /** A line may be let go anywhere on a step, not only on its handle. */
  const onConnectEnd: OnConnectEnd = (event, { fromHandle, toNode, isValid }) => {
    const pointer = "changedTouches" in event ? event.changedTouches[0] : event;
    const target = isValid ? toNode?.id : pointer && stepAt(pointer);
    const outlet = fromHandle?.id;
    if (!fromHandle || !outlet || target === undefined || target === fromHandle.nodeId) return;
    editor.arrange((flow) => connect(flow, fromHandle.nodeId, outlet, target));
  };

  function onDrop(event: DragEvent) {
    const part = event.dataTransfer.getData(PART_MEDIA_TYPE);
    if (part === "") return;
    event.preventDefault();
    editor.add(JSON.parse(part) as Part, {
      point: view.screenToFlowPosition({ x: event.clientX, y: event.clientY }),
      step: stepAt(event),
    });
  }

  return (
    <div className="diagram" onDragOver={(event) => event.preventDefault()} onDrop={onDrop}>
      <Surface
        aria-label="Canvas"
        nodes={nodes}
        edges={edges}
        focus={editor.only}
        snapToGrid
        snapGrid={GRID}
        connectOnClick={false}
        selectionMode={SelectionMode.Partial}
        multiSelectionKeyCode={ADDING_KEYS}
        onNodesChange={(changes) => {
          applySelection(changes);
          applyMoves(changes);
        }}
        onEdgesChange={applySelection}
        onConnectEnd={onConnectEnd}
      />
      {graph.cards.length === 1 && (
        <p className="canvas-hint">Drag a step here from the left, or click one, to begin.</p>
      )}
    </div>
  );
}

function stepAt({ clientX, clientY }: { clientX: number; clientY: number }): string | undefined {
  return document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>(".react-flow__node")?.dataset.id;
}
