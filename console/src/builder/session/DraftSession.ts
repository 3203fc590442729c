import type { Draft } from "../../api/types";
import { changesBetween, reversed, type Change } from "../../model/changes";
import type { FlowJson } from "../../model/flow";
import { equal, type Json } from "../../model/json";
import { insist, merge } from "../../model/merge";
import { flowOf, idOf, lineage, type Address, type Key, type Parts } from "../../model/parts";
import { partsOf, trace, withNewParts } from "../../model/trace";
import { freshId } from "../../ui/freshId";
import { Store } from "../../ui/store";
import { Saver } from "./Saver";
import { appended, offer, rebased } from "./state";
import type { DraftServer, DraftState, Edit, News, SetAside, Unsaved, UnreadText, Wait } from "./state";
import { YamlText, type Typed } from "./YamlText";

const SAVE_DELAY_MILLIS = 250;

/** What a session needs to go on after a reload. */
export type Kept = Unsaved & { typed?: Typed };

const sleep: Wait = (millis) => new Promise((resume) => setTimeout(resume, millis));

/** One author's work on a draft. An edit shows at once, and waits in a queue until it is saved or set aside. */
export class DraftSession {
  readonly state: Store<DraftState>;
  readonly yaml: YamlText;
  private readonly saver: Saver;

  constructor(
    private readonly server: DraftServer,
    from: Draft | Kept,
    private readonly wait = sleep,
  ) {
    const { typed, ...unsaved }: Kept =
      "saved" in from
        ? from
        : { saved: { draft: from, parts: partsOf(from.flow as FlowJson) }, queue: [], setAside: [], unread: [] };
    this.state = new Store(
      rebased({ ...unsaved, parts: unsaved.saved.parts, news: [], undoable: [], redoable: [], isGone: false }),
    );
    this.saver = new Saver(server, this.state, wait);
    this.yaml = new YamlText(this, server, wait, typed);
    if ("saved" in from) this.refresh();
  }

  get parts(): Parts {
    return this.state.get().parts;
  }

  /** Undefined if all is saved. */
  get unsaved(): Kept | undefined {
    const { saved, queue, setAside, unread } = this.state.get();
    const typed = this.yaml.unsaved;
    return queue.length + setAside.length + unread.length > 0 || typed
      ? { saved, queue, setAside, unread, typed }
      : undefined;
  }

  /** `base` is what the author was looking at. */
  change(command: (flow: FlowJson) => FlowJson, group?: string, base = this.parts): void {
    const since = flowOf(base);
    this.merge(base, trace(base, command(since), { since, dropsEmptied: true }), group);
  }

  /** Takes in parts that were made from `base`, whatever has happened since. */
  merge(base: Parts, made: Parts, group?: string): void {
    const { saved, parts } = this.state.get();
    this.update({ saved: { ...saved, parts: withNewParts(saved.parts, made) }, parts: withNewParts(parts, made) });
    this.make({ changes: changesBetween(withNewParts(base, made), made), group });
  }

  /** Gives a field a value in place of the one that its author saw there, which may no longer be the draft's. */
  write(address: Address, seen: Json | undefined, value: Json | undefined): void {
    if (!equal(seen, value))
      this.make({ changes: [{ ...address, about: "field", before: seen, after: value }], group: idOf(address) });
  }

  /** Keeps text that is no value yet or, without any, drops what was kept for that field. */
  keepUnread(address: Address, text?: Omit<UnreadText, keyof Address>): void {
    const { unread } = this.state.get();
    const others = unread.filter((other) => idOf(other) !== idOf(address));
    if (text || others.length < unread.length)
      this.update({ unread: text ? [...others, { ...text, ...address }] : others });
  }

  /** Gives false, and changes nothing, if someone else has since changed or built on what the edit made. */
  undo(): boolean {
    return this.takeBack("undoable", "redoable");
  }

  redo(): boolean {
    return this.takeBack("redoable", "undoable");
  }

  settle(item: SetAside, keep: "yours" | "theirs"): void {
    const { setAside, news, parts } = this.state.get();
    // What another has removed comes back with the ways that led to it.
    const held = new Set(item.changes.flatMap(({ key }) => lineage(parts, key)));
    const removals = news.filter(({ remedy }) => remedy?.some(({ key, about }) => about === "life" && held.has(key)));
    const remedies = removals.flatMap(({ remedy = [] }) => remedy);
    this.update({
      setAside: setAside.filter((other) => other !== item),
      news: news.filter((each) => !removals.includes(each)),
    });
    if (keep === "yours") this.merge(parts, insist(merge(parts, remedies).parts, item.changes));
  }

  /** To put back is to make the remedy, as an edit like any other. */
  answer(item: News, putBack: boolean): void {
    this.update({ news: this.state.get().news.filter((other) => other !== item) });
    if (putBack && item.remedy) this.make({ changes: item.remedy });
  }

  /** Begins a discarded flow again, as it last was. */
  async restore(): Promise<void> {
    const flow = this.state.get().saved.draft.flow as FlowJson;
    await this.server.edit(0, { set: { "": flow }, unset: [] }, freshId()).finally(() => this.refresh());
  }

  lookAt(open: Key[]): void {
    this.saver.open = open;
  }

  /** The server may have a newer draft. */
  refresh(): void {
    this.saver.refresh();
  }

  /** Nothing more is sent. */
  close(): void {
    this.saver.stop();
    this.yaml.discard();
  }

  private make(edit: Edit): void {
    const made = this.enqueue(edit);
    if (made.length > 0)
      this.update({ undoable: appended(this.state.get().undoable, { ...edit, changes: made }), redoable: [] });
  }

  private takeBack(from: "undoable" | "redoable", to: "undoable" | "redoable"): boolean {
    const state = this.state.get();
    const last = state[from].at(-1);
    if (!last) return true;
    const merged = merge(state.parts, reversed(last.changes));
    const isFree = merged.clashing.length === 0;
    // Only what is in the draft is taken back. What was set aside stays on its card.
    const made = isFree ? this.enqueue({ changes: merged.made }) : [];
    this.update({
      [from]: state[from].slice(0, -1),
      [to]: made.length > 0 ? [...state[to], { changes: made }] : state[to],
    });
    return isFree;
  }

  /** Gives the changes that were not set aside. */
  private enqueue({ changes, group }: Edit): Change[] {
    const state = this.state.get();
    const { made, ...offered } = offer(state, changes);
    const queue = made.length > 0 ? appended(state.queue, { id: freshId(), changes: made, group }) : state.queue;
    this.update({ ...offered, queue });
    void this.wait(SAVE_DELAY_MILLIS).then(() => this.saver.work());
    return made;
  }

  private update(changes: Partial<DraftState>): void {
    this.state.set({ ...this.state.get(), ...changes });
  }
}
