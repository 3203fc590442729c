import type { Draft, DraftEdit } from "../../api/types";
import { joined, type Change } from "../../model/changes";
import type { FlowJson } from "../../model/flow";
import type { Json } from "../../model/json";
import { isOvertaken, merge } from "../../model/merge";
import type { Address, Parts } from "../../model/parts";
import type { Patch } from "../../model/patch";

export interface DraftServer {
  read(): Promise<Draft>;
  /** Some of the revisions after that one, oldest first. */
  history(revision: number): Promise<DraftEdit[]>;
  edit(baseRevision: number, patch: Patch, id: string): Promise<Draft>;
  /** What a flow file says. Nothing is stored. */
  parse(text: string): Promise<FlowJson>;
}

export type Wait = (millis: number) => Promise<void>;

/** Edits that follow each other with the same `group`, such as the keystrokes in one field, are saved and undone as one. */
export interface Edit {
  changes: Change[];
  group?: string;
}

export interface QueuedEdit extends Edit {
  id: string;
  /** The server may have it, so nothing more can be joined to it. */
  wasSent?: boolean;
  /** The one that it became, if the server has said so. */
  revision?: number;
}

/** Changes that were not saved, because another's came first or the server refused them. Their author decides what then. */
export interface SetAside {
  changes: Change[];
  refusal?: string;
}

/** What stands in a field but is no value yet, and so is not in the draft. */
export interface UnreadText extends Address {
  label: string;
  text: string;
  reason: string;
  /** The value that it was typed over. */
  seen?: Json;
  /** Whatever else the field needs to show it again. */
  manner?: object;
}

/** Something that has happened to this author's work. */
export interface News {
  text: string;
  /** The changes that would put it back. */
  remedy?: Change[];
}

/** A draft, with the keys of its parts. */
export interface Known {
  draft: Draft;
  parts: Parts;
}

/** All that would be lost with the tab. */
export interface Unsaved {
  saved: Known;
  queue: QueuedEdit[];
  setAside: SetAside[];
  unread: UnreadText[];
}

export interface DraftState extends Unsaved {
  /** The saved ones, with the queue applied. */
  parts: Parts;
  news: News[];
  undoable: Edit[];
  redoable: Edit[];
  /** The draft of a flow that was never published has been discarded. */
  isGone: boolean;
}

type Offered = Pick<DraftState, "parts" | "setAside"> & { made: Change[] };

/** Makes the changes that can be made, and sets each other aside by itself. */
export function offer({ parts, setAside }: Pick<DraftState, "parts" | "setAside">, changes: Change[]): Offered {
  let cards = setAside;
  // More typing in a field whose text is on a card is still that edit, so the card gets the whole text.
  const whole = changes.flatMap((change) => {
    const card = cards.find((each) => joined(each.changes, [change]));
    if (!card) return change;
    cards = cards.filter((other) => other !== card);
    return isOvertaken(parts, change) ? (joined(card.changes, [change]) ?? []) : change;
  });
  const merged = merge(parts, whole);
  const clashes = merged.clashing.map((unit) => ({ changes: unit }));
  return { parts: merged.parts, made: merged.made, setAside: clashes.length > 0 ? [...cards, ...clashes] : cards };
}

/** Offers each waiting edit again, after the saved draft or the queue has changed. */
export function rebased(state: DraftState): DraftState {
  let offered: Offered = { parts: state.saved.parts, setAside: state.setAside, made: [] };
  const queue = state.queue.flatMap((edit) => {
    offered = offer(offered, edit.changes);
    return offered.made.length > 0 ? { ...edit, changes: offered.made } : [];
  });
  return { ...state, queue, parts: offered.parts, setAside: offered.setAside };
}

export function appended<E extends Edit & { wasSent?: boolean }>(edits: E[], edit: E): E[] {
  const last = edits.at(-1);
  const changes =
    last?.group !== undefined && last.group === edit.group && !last.wasSent && joined(last.changes, edit.changes);
  if (!changes) return [...edits, edit];
  return [...edits.slice(0, -1), ...(changes.length > 0 ? [{ ...edit, changes }] : [])];
}
