import { useReactFlow } from "@xyflow/react";
import { useEffect, useMemo } from "react";
import { useSearchParams } from "react-router";
import { cardsOf } from "../diagram/cards";
import { useGraph } from "../diagram/graph";
import { CATCH_KINDS } from "../diagram/kinds";
import { automaticLayout, below, boxesOf, freePlace, withRoomFor } from "../diagram/layout";
import { pasteSteps } from "../model/clipboard";
import { addCatch, addStep, addTrigger, connect, disconnect, move, removeSteps } from "../model/commands";
import { causesAllowedOn, ownerOf, positionOf, START, stepOf, typeOf } from "../model/flow";
import type { CatchCause, FlowJson, Point, TriggerKind } from "../model/flow";
import { pathOf, type Path } from "../model/json";
import { addressOf, flowOf, followed } from "../model/parts";
import { STEP_KINDS } from "../steps/kinds";
import type { StepType } from "../steps/schema";
import { useStore } from "../ui/store";
import { toast } from "../ui/Toasts";
import { focusField } from "./forms/Field";
import { problemMarkings } from "./problems";
import type { DraftSession } from "./session/DraftSession";
import { useSelection } from "./useSelection";

/** Something from the palette. */
export type Part = { step: StepType } | { catch: CatchCause } | { trigger: TriggerKind };

export type Editor = ReturnType<typeof useEditor>;

/** The draft as a graph, what is selected in it, and what can be done to both. */
export function useEditor(session: DraftSession, showForm: () => void) {
  const state = useStore(session.state);
  const { saved, parts } = state;
  const flow = flowOf(parts);
  const view = useReactFlow();
  // The server found them in the saved draft, where their parts may have other names and places.
  const problems = useMemo(
    () =>
      saved.draft.problems.flatMap(({ path: pointer, message }) => {
        const path = followed(saved.parts, pathOf(pointer), parts);
        return path ? { path, message } : [];
      }),
    [saved, parts],
  );
  const graph = useGraph(
    flow,
    useMemo(() => problemMarkings(problems), [problems]),
  );
  const [params] = useSearchParams();
  const { steps: selected, links, select, pick } = useSelection(session, parts, graph, params.getAll("step"));
  const only = selected.length === 1 ? selected[0] : undefined;
  const openKey = only === undefined || only === START ? undefined : addressOf(parts, ["steps", only]).key;
  useEffect(() => session.lookAt(openKey === undefined ? [] : [openKey]), [session, openKey]);

  /** Once its author arranges a flow by hand, the steps stay where they are shown. */
  const arrange = (command: (flow: FlowJson) => FlowJson, group?: string) =>
    session.change((before) => {
      const unplaced = new Map([...graph.positions].filter(([id]) => !positionOf(before, id)));
      return command(unplaced.size > 0 ? move(before, unplaced) : before);
    }, group);

  const reveal = (ids: string[]) =>
    void view.fitView({ nodes: ids.map((id) => ({ id })), maxZoom: view.getZoom(), duration: 200 });

  /** Once the canvas has the new steps. */
  const fitAll = () => requestAnimationFrame(() => void view.fitView({ maxZoom: 1, duration: 200 }));

  /** Without a place it goes below the selected step, and takes that step's first free way out. */
  function placeStep(type: StepType, centre?: Point) {
    const boxes = boxesOf(graph.cards, graph.positions);
    const size = cardsOf(addStep({}, type, { x: 0, y: 0 }).flow)[1] ?? { width: 0, height: 0 };
    const parent = boxes.find(({ id }) => id === only);
    const anchor = parent ?? boxes.reduce((lowest, box) => (box.y > lowest.y ? box : lowest));
    const position = centre
      ? { x: centre.x - size.width / 2, y: centre.y - size.height / 2 }
      : freePlace({ ...size, ...below(anchor, size) }, boxes);
    const outlet = centre
      ? undefined
      : parent?.outlets.find(({ kind, targets }) => targets.length === 0 || kind === "many");
    const { id } = addStep(flow, type, position);
    arrange((before) => {
      const added = addStep(before, type, position).flow;
      return parent && outlet ? connect(added, parent.id, outlet.id, id) : added;
    });
    select([id]);
    if (!centre) reveal([anchor.id, id]);
  }

  function placeCatch(cause: CatchCause, step = "") {
    const type = typeOf(stepOf(flow, step));
    if (causesAllowedOn(type).includes(cause)) {
      arrange((before) => addCatch(before, step, cause));
      select([step]);
    } else if (type) {
      toast(
        `A step of the kind “${STEP_KINDS[type].label}” cannot have the catch “${CATCH_KINDS[cause].label}”.`,
        "warn",
      );
    } else {
      toast("A catch belongs to a step: drop it on one, or select one first.", "info");
    }
  }

  return {
    session,
    state,
    key: saved.draft.key,
    flow,
    problems,
    graph,
    selected,
    selectedLinks: links,
    only,
    openKey,
    select,
    pick,
    arrange,

    /** Opens the form that has the field. */
    show: (path: Path) => {
      const ids = [ownerOf(path) ?? []].flat();
      select(ids);
      showForm();
      if (ids.length > 0) reveal(ids);
      if (path.length > 0) requestAnimationFrame(() => focusField(path));
    },

    /** Takes the place of the whole draft. */
    replace(imported: FlowJson) {
      session.change(({ key }) => ({ ...imported, key }));
      fitAll();
    },

    paste(text: string) {
      const pasted = pasteSteps(flow, text);
      if (!pasted) return;
      const boxes = boxesOf(graph.cards, graph.positions);
      arrange((before) => withRoomFor(pasteSteps(before, text)?.flow ?? before, pasted.ids, boxes));
      select(pasted.ids);
      reveal(pasted.ids);
    },

    add(part: Part, drop?: { point: Point; step: string | undefined }) {
      if ("step" in part) return placeStep(part.step, drop?.point);
      if ("catch" in part) return placeCatch(part.catch, drop ? drop.step : only);
      session.change((before) => addTrigger(before, part.trigger));
      select([START]);
    },

    removeSelection() {
      if (links.length + selected.length === 0) return;
      arrange((before) =>
        removeSteps(
          links
            .flatMap(({ data }) => data ?? [])
            .reduce((rest, { source, outlet, target }) => disconnect(rest, source, outlet, target), before),
          selected,
        ),
      );
      select([]);
    },

    tidy() {
      session.change((before) => move(before, automaticLayout(graph.cards)));
      fitAll();
    },

    takeBack(direction: "undo" | "redo") {
      if (!session[direction]())
        toast("That edit was passed over: someone else has changed the same fields since, or built on them.", "warn");
    },
  };
}
