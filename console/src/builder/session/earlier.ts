import type { FlowJson } from "../../model/flow";
import { at, isObject, namesOf, withValue } from "../../model/json";
import { flowOf } from "../../model/parts";
import { trace } from "../../model/trace";
import type { DraftSession } from "./DraftSession";

/** The fields, steps, triggers and positions that an edit touched. */
interface EarlierEdit {
  before: FlowJson;
  after: FlowJson;
}

/** What the console of 0.1.0 kept in the tab, which a reload after the upgrade finds there. */
export interface EarlierUnsaved {
  queue: EarlierEdit[];
  setAside: { edit: EarlierEdit }[];
  typed?: { text: string; base: FlowJson };
}

export function takeOver(session: DraftSession, { queue, setAside, typed }: EarlierUnsaved): void {
  /** The parts as they were when the author began. */
  const seen = (flow: FlowJson) => trace(session.parts, flow, { byIds: true });
  for (const edit of [...setAside.map((item) => item.edit), ...queue]) {
    const base = seen(overlaid(flowOf(session.parts), edit, "before"));
    session.change((flow) => overlaid(flow, edit, "after"), undefined, base);
  }
  if (typed) session.yaml.type(typed.text, seen(typed.base));
}

function overlaid(flow: FlowJson, edit: EarlierEdit, side: keyof EarlierEdit): FlowJson {
  const { before, after } = edit;
  const isMap = (name: string) =>
    ["steps", "triggers", "layout"].includes(name) && isObject(before[name] ?? after[name]);
  return namesOf(before, after)
    .flatMap((name) => (isMap(name) ? namesOf(before[name], after[name]).map((id) => [name, id]) : [[name]]))
    .reduce((sum, path) => withValue(sum, path, at(edit[side], ...path)), flow);
}
