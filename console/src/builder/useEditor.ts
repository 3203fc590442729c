import { useReactFlow } from "@xyflow/react";
import { useEffect, useMemo } from "react";
import { useSearchParams } from "react-router";
import { useGraph } from "../diagram/graph";
import { CATCH_KINDS } from "../diagram/kinds";
import { positionsIn, tidied } from "../diagram/layout";
import { pasteSteps } from "../model/clipboard";
import { addCatch, addTrigger, disconnect, move, removeSteps } from "../model/commands";
import { catcherOf, causesAllowedOn, ownerOf, START, typeOf } from "../model/flow";
import type { CatchCause, FlowJson, Point, TriggerKind } from "../model/flow";
import { at, type Path } from "../model/json";
import { outermost, scopeOf, scopesAround, stepOf, stepPath } from "../model/nesting";
import { addressOf, flowOf } from "../model/parts";
import { moveInto, wrap } from "../model/scopes";
import { STEP_KINDS } from "../steps/kinds";
import type { StepType } from "../steps/schema";
import { useStore } from "../ui/store";
import { toast } from "../ui/Toasts";
import { focusField } from "./forms/Field";
import { addAfter, addAt, boxAt, settledIn } from "./placing";
import { placedIn, problemMarkings } from "./problems";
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
  const problems = useMemo(() => placedIn(parts, saved.draft.problems, saved.parts), [saved, parts]);
  const graph = useGraph(
    flow,
    useMemo(() => problemMarkings(problems), [problems]),
  );
  const [params] = useSearchParams();
  const { steps: selected, links, select, pick } = useSelection(session, parts, graph, params.getAll("step"));
  const only = selected.length === 1 ? selected[0] : undefined;
  const openKey = only === undefined || only === START ? undefined : addressOf(parts, stepPath(flow, only)).key;
  useEffect(() => session.lookAt(openKey === undefined ? [] : [openKey]), [session, openKey]);

  /** Once its author arranges a flow by hand, the steps stay where they are shown. */
  const arrange = (command: (flow: FlowJson) => FlowJson, group?: string) =>
    session.change((before) => command(move(before, positionsIn(graph.layout))), group);

  /** Opens the frames around them, and brings them into view once the canvas has them. */
  function reveal(ids: string[]) {
    graph.fold(
      ids.flatMap((id) => scopesAround(flowOf(session.parts), id)),
      false,
    );
    const nodes = ids.map((id) => ({ id }));
    requestAnimationFrame(() => void view.fitView({ nodes, maxZoom: view.getZoom(), duration: glideMillis() }));
  }

  /** Once the canvas has the new steps. */
  const fitAll = () => requestAnimationFrame(() => void view.fitView({ maxZoom: 1, duration: glideMillis() }));

  /** Makes a command that adds a step, and selects that. */
  function place(command: (flow: FlowJson) => { flow: FlowJson; id: string }): string {
    const { id } = command(flow);
    arrange((before) => command(before).flow);
    select([id]);
    return id;
  }

  function placeStep(type: StepType, centre?: Point) {
    if (centre) place((before) => addAt(before, type, centre, graph));
    else reveal([...selected.slice(0, 1), place((before) => addAfter(before, type, only))]);
  }

  function placeCatch(cause: CatchCause, step = "") {
    const type = catcherOf(flow, step);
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
    reveal,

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

    /** Beside the selected step, or into the selected scope if that is empty. */
    paste(text: string) {
      const [first = START] = selected;
      const isEmptyScope = typeOf(stepOf(flow, first)) === "scope" && at(stepOf(flow, first), "steps") === undefined;
      const scope = isEmptyScope ? first : scopeOf(flow, first);
      const pasted = pasteSteps(flow, text, scope);
      if (!pasted) return;
      arrange((before) => settledIn(before, pasteSteps(before, text, scope)?.flow ?? before, pasted.ids, scope));
      select(pasted.ids);
      reveal(pasted.ids);
    },

    moveSelectionInto(scope: string | undefined) {
      arrange((before) => settledIn(before, moveInto(before, selected, scope), selected, scope));
      reveal(selected);
    },

    wrapSelection() {
      const steps = outermost(flow, selected);
      if (new Set(steps.map((id) => scopeOf(flow, id))).size === 1) place((before) => wrap(before, steps));
      else toast("Select steps that stand beside each other, to put them into a new scope.", "info");
    },

    add(part: Part, drop?: Point) {
      if ("step" in part) return placeStep(part.step, drop);
      if ("catch" in part) return placeCatch(part.catch, drop ? boxAt(graph.boxes, drop)?.id : only);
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
      session.change(tidied);
      fitAll();
    },

    takeBack(direction: "undo" | "redo") {
      if (!session[direction]())
        toast("That edit was passed over: someone else has changed the same fields since, or built on them.", "warn");
    },
  };
}

const glideMillis = () => (matchMedia("(prefers-reduced-motion)").matches ? 0 : 200);
