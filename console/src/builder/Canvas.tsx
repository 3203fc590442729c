import { SelectionMode, useReactFlow, type EdgeChange, type NodeChange, type OnConnectEnd } from "@xyflow/react";
import { useMemo, useRef, useState, type DragEvent } from "react";
import { contains } from "../diagram/boxes";
import { Surface } from "../diagram/Diagram";
import type { LinkEdge, StepNode } from "../diagram/graph";
import { connect } from "../model/commands";
import { mayName, outletsOf, ownerOf, START, type Point } from "../model/flow";
import { pointerOf } from "../model/json";
import { scopesAround } from "../model/nesting";
import { flowOf, followed } from "../model/parts";
import { toast } from "../ui/Toasts";
import { PART_MEDIA_TYPE } from "./Palette";
import { boxAt, Drag } from "./placing";
import type { Editor, Part } from "./useEditor";

const GRID: [number, number] = [8, 8];
const ADDING_KEYS = ["Shift", "Control", "Meta"];

export function Canvas({ editor }: { editor: Editor }) {
  const { flow, graph, selected, selectedLinks, session } = editor;
  const view = useReactFlow();
  const [dragged, setDragged] = useState<{ positions: Map<string, Point>; into?: string }>();
  /** The step by which the selection is being dragged. */
  const held = useRef<string>(undefined);
  /** Where a box is being drawn from. It selects no frame that it began in. */
  const [boxedFrom, setBoxedFrom] = useState<Point>();
  /** The draft as it was when the line that is being drawn was begun. */
  const begun = useRef(session.parts);
  const pointOf = ({ clientX: x, clientY: y }: { clientX: number; clientY: number }) =>
    view.screenToFlowPosition({ x, y });

  const nodes = useMemo(
    () =>
      graph.nodes.map((node) => {
        const { id, position, data, className } = node;
        const isAround =
          boxedFrom !== undefined && data.card.isFrame && contains({ ...data.card, ...position }, boxedFrom);
        if (isAround) return { ...node, selectable: false };
        if (dragged?.into === id) return { ...node, className: `${className ?? ""} receiving` };
        return selected.includes(id) || dragged?.positions.has(id)
          ? { ...node, selected: selected.includes(id), position: dragged?.positions.get(id) ?? position }
          : node;
      }),
    [graph.nodes, selected, dragged, boxedFrom],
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
    const drag = new Drag(flow, graph, positions);
    const by = held.current ?? moves[0]?.id ?? START;
    setDragged(
      isUnderWay ? { positions: drag.positions, into: by === START ? undefined : drag.scopeUnder(by) } : undefined,
    );
    if (isUnderWay) return;
    editor.arrange((before) => drag.dropped(before, dragged && by), dragged ? undefined : "nudge");
    held.current = undefined;
  }

  /** A line may be let go anywhere on a step, not only on its handle. */
  const onConnectEnd: OnConnectEnd = (event, { fromHandle, toNode, isValid }) => {
    const pointer = "changedTouches" in event ? event.changedTouches[0] : event;
    const target = isValid ? toNode?.id : pointer && boxAt(graph.boxes, pointOf(pointer))?.id;
    const drawn =
      fromHandle && outletsOf(flowOf(begun.current), fromHandle.nodeId).find(({ id }) => id === fromHandle.id);
    const path = drawn && followed(begun.current, drawn.path, session.parts);
    if (!path) return;
    const source = ownerOf(path);
    if (source === undefined || target === undefined || target === source || target === START) return;
    // One that is let go on the floor of a frame around its step is let go nowhere.
    if (scopesAround(flow, source).includes(target)) return;
    if (!mayName(flow, path, target))
      return toast("A line cannot cross a frame. Lead it to the scope, or to an end step inside.", "warn");
    const outlet = outletsOf(flow, source).find((each) => pointerOf(each.path) === pointerOf(path));
    if (outlet) editor.arrange((before) => connect(before, source, outlet.id, target));
  };

  function onDrop(event: DragEvent) {
    const part = event.dataTransfer.getData(PART_MEDIA_TYPE);
    if (part === "") return;
    event.preventDefault();
    editor.add(JSON.parse(part) as Part, pointOf(event));
  }

  return (
    <div
      className="diagram"
      onDragOver={(event) => event.preventDefault()}
      onDrop={onDrop}
      onPointerDownCapture={(event) => {
        const isOnCanvas = event.target instanceof Element && event.target.matches(".react-flow__pane");
        if (event.shiftKey && isOnCanvas) setBoxedFrom(pointOf(event));
      }}
      onPointerUp={() => setBoxedFrom(undefined)}
    >
      <Surface
        aria-label="Canvas"
        nodes={nodes}
        edges={edges}
        focus={editor.only}
        fold={graph.fold}
        snapToGrid
        snapGrid={GRID}
        connectOnClick={false}
        selectionMode={SelectionMode.Partial}
        multiSelectionKeyCode={ADDING_KEYS}
        onNodesChange={(changes) => {
          applySelection(changes);
          applyMoves(changes);
        }}
        // A table's grid takes the lower half of the canvas.
        onNodeClick={({ shiftKey }, { id, data }) => data.card.type === "decide" && !shiftKey && editor.reveal([id])}
        onNodeDragStart={(_, { id }) => (held.current = id)}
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
