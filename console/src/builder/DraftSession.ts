import { ApiError, hasCode } from "../api/errors";
import type { Draft } from "../api/types";
import type { FlowJson } from "../model/flow";
import { equal } from "../model/json";
import { applyEdit, editBetween, patchBetween, reversed, type Conflict, type Edit, type Patch } from "../model/merge";
import { Store } from "../ui/store";

const SAVE_DELAY_MILLIS = 250;
const RETRY_MILLIS = 1_500;

/** Edits that follow each other with the same `group`, such as the keystrokes in one field, are undone as one. */
interface OwnEdit extends Edit {
  group?: string;
}

/** An edit that was not saved, because another came first or the server refused it. Its author decides what then. */
export interface SetAside {
  edit: OwnEdit;
  conflicts: Conflict[];
  refusal?: string;
}

/** All that would be lost with the tab. */
export interface Unsaved {
  queue: OwnEdit[];
  setAside: SetAside[];
  /** Text in the YAML view that is not part of the flow yet, and the flow that it was typed over. */
  typed?: { text: string; base: FlowJson };
}

export interface DraftState extends Unsaved {
  saved: Draft;
  /** The saved flow with the queue applied. */
  flow: FlowJson;
  undoable: OwnEdit[];
  redoable: OwnEdit[];
}

export interface DraftServer {
  read(): Promise<Draft>;
  edit(baseRevision: number, patch: Patch): Promise<Draft>;
}

/**
 * One author's work on a draft. An edit shows at once and waits in a queue. When its turn comes, it is merged into the
 * newest draft that is known and sent as based on that; if the server has a newer one that it clashes with, that is
 * fetched and the merge is made again.
 */
export class DraftSession {
  readonly state: Store<DraftState>;
  private sending: OwnEdit | undefined;
  private isBehind = false;
  private isWorking = false;

  constructor(
    private readonly server: DraftServer,
    saved: Draft,
    unsaved: Unsaved = { queue: [], setAside: [] },
  ) {
    this.state = new Store<DraftState>({ ...unsaved, saved, flow: {}, undoable: [], redoable: [] });
    this.update({});
    void this.work();
  }

  change(command: (flow: FlowJson) => FlowJson, group?: string): void {
    const { flow, undoable, setAside } = this.state.get();
    const difference = editBetween(flow, command(flow));
    if (!difference) return;
    const edit = { ...difference, group };
    this.enqueue(edit, {
      undoable: appended(undoable, edit),
      redoable: [],
      setAside: setAside.filter((earlier) => !(earlier.refusal && group && earlier.edit.group === group)),
    });
  }

  /** Takes in a flow that was made from `base`, whatever has happened since. */
  merge(base: FlowJson, changed: FlowJson, group: string): void {
    const edit = editBetween(base, changed);
    if (!edit) return;
    const { flow, conflicts } = applyEdit(this.state.get().flow, edit);
    if (conflicts.length > 0) this.putAside({ edit: { ...edit, group }, conflicts });
    else this.change(() => flow, group);
  }

  /** Gives false, and changes nothing, if someone else has since changed the same fields. */
  undo(): boolean {
    return this.takeBack("undoable", "redoable");
  }

  redo(): boolean {
    return this.takeBack("redoable", "undoable");
  }

  settle(item: SetAside, keep: "yours" | "theirs"): void {
    this.update({ setAside: this.state.get().setAside.filter((other) => other !== item) });
    if (keep === "yours") this.change((flow) => applyEdit(flow, item.edit).flow);
  }

  type(typed: Unsaved["typed"]): void {
    this.state.set({ ...this.state.get(), typed });
  }

  /** The server may have a newer draft. */
  refresh(): void {
    this.isBehind = true;
    void this.work();
  }

  private takeBack(from: "undoable" | "redoable", to: "undoable" | "redoable"): boolean {
    const state = this.state.get();
    const last = state[from].at(-1);
    if (!last) return true;
    const opposite = reversed(last);
    const rest = { [from]: state[from].slice(0, -1) };
    const isFree = applyEdit(state.flow, opposite).conflicts.length === 0;
    if (isFree) this.enqueue(opposite, { ...rest, [to]: [...state[to], opposite] });
    else this.update(rest);
    return isFree;
  }

  private enqueue(edit: OwnEdit, changes: Partial<DraftState>): void {
    const { queue } = this.state.get();
    this.update({ ...changes, queue: queue.at(-1) === this.sending ? [...queue, edit] : appended(queue, edit) });
    setTimeout(() => void this.work(), SAVE_DELAY_MILLIS);
  }

  private async work(): Promise<void> {
    if (this.isWorking) return;
    this.isWorking = true;
    while (this.isBehind || this.state.get().queue.length > 0) {
      try {
        await (this.isBehind ? this.catchUp() : this.sendFirst());
      } catch {
        // The edit may have arrived all the same, and is then found to be in the draft already.
        this.isBehind = true;
        await new Promise((resume) => setTimeout(resume, RETRY_MILLIS));
      }
    }
    this.isWorking = false;
  }

  private async catchUp(): Promise<void> {
    this.isBehind = false;
    try {
      this.update({ saved: await this.server.read() });
    } catch (error) {
      // A new flow's draft was discarded. An edit is then refused, and set aside.
      if (!hasCode(error, "not-found")) throw error;
    }
  }

  private async sendFirst(): Promise<void> {
    const { queue, saved } = this.state.get();
    const [edit] = queue;
    if (!edit) return;
    const rest = () => this.state.get().queue.slice(1);
    const before = saved.flow as FlowJson;
    const { flow, conflicts } = applyEdit(before, edit);
    if (conflicts.length > 0) return this.putAside({ edit, conflicts }, rest());
    if (equal(flow, before)) return this.update({ queue: rest() });
    this.sending = edit;
    try {
      const newer = await this.server.edit(saved.revision, patchBetween(before, flow));
      this.update({ saved: newer, queue: rest() });
    } catch (error) {
      if (hasCode(error, "draft-conflict")) this.isBehind = true;
      else if (isRefusal(error)) this.putAside({ edit, conflicts: [], refusal: reasonOf(error) }, rest());
      else throw error;
    }
  }

  private putAside(item: SetAside, queue = this.state.get().queue): void {
    const { setAside } = this.state.get();
    // More typing in the same field is still the same edit.
    const earlier = setAside.find(({ edit }) => edit.group !== undefined && edit.group === item.edit.group);
    const edit = earlier && !item.refusal ? combined(earlier.edit, item.edit) : item.edit;
    this.update({ queue, setAside: [...setAside.filter((other) => other !== earlier), { ...item, edit }] });
  }

  private update(changes: Partial<DraftState>): void {
    const state = { ...this.state.get(), ...changes };
    const flow = state.queue.reduce((sum, edit) => applyEdit(sum, edit).flow, state.saved.flow as FlowJson);
    this.state.set({ ...state, flow: equal(flow, state.flow) ? state.flow : flow });
  }
}

function isRefusal(error: unknown): error is ApiError {
  return error instanceof ApiError && !error.isPassing && error.problem.status !== 401;
}

function reasonOf({ problem }: ApiError): string {
  return problem.problems?.map(({ message }) => message).join(". ") ?? problem.detail;
}

function appended(edits: OwnEdit[], edit: OwnEdit): OwnEdit[] {
  const last = edits.at(-1);
  return last?.group !== undefined && last.group === edit.group && follows(last, edit)
    ? [...edits.slice(0, -1), { ...edit, before: last.before }]
    : [...edits, edit];
}

/** Whether the second edit takes up exactly what the first left, with nobody's change in between. */
function follows(first: Edit, second: Edit): boolean {
  return equal(first.after, second.before);
}

function combined(first: OwnEdit, second: OwnEdit): OwnEdit {
  return follows(first, second) ? { ...second, before: first.before } : second;
}
