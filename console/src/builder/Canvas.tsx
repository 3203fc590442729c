import { SelectionMode, useReactFlow, type EdgeChange, type NodeChange, type OnConnectEnd } from "@xyflow/react";
import { useMemo, useRef, useState, type DragEvent } from "react";
import { Surface } from "../diagram/Diagram";
import type { LinkEdge, StepNode } from "../diagram/graph";
import { connect, move } from "../model/commands";
import { outletsOf, ownerOf, type Point } from "../model/flow";
import { pointerOf } from "../model/json";
import { flowOf, followed } from "../model/parts";
import { PART_MEDIA_TYPE } from "./Palette";
import type { Editor, Part } from "./useEditor";

const GRID: [number, number] = [8, 8];
const ADDING_KEYS = ["Shift", "Control", "Meta"];

export function Canvas({ editor }: { editor: Editor }) {
  const { graph, selected, selectedLinks, session } = editor;
  const view = useReactFlow();
  const [dragged, setDragged] = useState(new Map<string, Point>());
  /** The draft as it was when the line that is being drawn was begun. */
  const begun = useRef(session.parts);

  const nodes = useMemo(
    () =>
      graph.nodes.map((node) =>
        selected.includes(node.id) || dragged.has(node.id)
          ? { ...node, selected: selected.includes(node.id), position: dragged.get(node.id) ?? node.position }
          : node,
      ),
    [graph.nodes, selected, dragged],
  );
  const edges = useMemo(
    () => graph.edges.map((edge) => (selectedLinks.includes(edge) ? { ...edge, selected: true } : edge)),
    [graph.edges, selectedLinks],
  );

  function applySelection(changes: (NodeChange<StepNode> | EdgeChange<LinkEdge>)[]) {
    const picks = changes.filter((change) => change.type === "select");
    if (picks.length > 0) editor.pick(picks);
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
    const drawn =
      fromHandle && outletsOf(flowOf(begun.current), fromHandle.nodeId).find(({ id }) => id === fromHandle.id);
    const path = drawn && followed(begun.current, drawn.path, session.parts);
    if (!path) return;
    const source = ownerOf(path);
    if (source === undefined || target === undefined || target === source) return;
    const outlet = outletsOf(editor.flow, source).find((each) => pointerOf(each.path) === pointerOf(path));
    if (outlet) editor.arrange((flow) => connect(flow, source, outlet.id, target));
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
        onConnectStart={() => (begun.current = session.parts)}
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
