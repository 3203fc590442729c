import type { FlowJson } from "../../model/flow";
import { equal, pathOf, withValue } from "../../model/json";
import { stepPath, stepsIn } from "../../model/nesting";
import { flowOf, followed, type Parts } from "../../model/parts";
import { trace } from "../../model/trace";
import { markPaths, parseYaml, samePlace, writeYaml, type Mark } from "../../model/yaml";
import { Store } from "../../ui/store";
import { isRefusal, RETRY_MILLIS } from "./Saver";
import type { DraftServer, Wait } from "./state";

const PAUSE_MILLIS = 400;

export interface Typed {
  text: string;
  /** What the text said before the typing that has yet to be taken in. */
  base: Parts;
  status: "taken" | "unread" | "refused";
  /** Why it is refused. */
  marks?: Mark[];
  /** Where the cursor belongs, in a text that has followed the draft. */
  cursor?: number;
}

export interface Selection {
  from: number;
  to: number;
}

interface Owner {
  readonly parts: Parts;
  merge(base: Parts, made: Parts, group: string): void;
}

/** The draft as text, without its layout. What is typed becomes an edit once it reads as a flow. */
export class YamlText {
  readonly state = new Store<Typed | undefined>(undefined);
  private selection: Selection | undefined;

  constructor(
    private readonly owner: Owner,
    private readonly server: DraftServer,
    private readonly wait: Wait,
    kept?: Typed,
  ) {
    if (kept) this.type(kept.text, kept.base);
  }

  get unsaved(): Typed | undefined {
    const typed = this.state.get();
    return typed?.status === "taken" ? undefined : typed;
  }

  type(text: string, base = this.state.get()?.base ?? this.owner.parts): void {
    void this.read({ text, base, status: "unread" });
  }

  /** Undefined once the cursor has left the text. */
  select(selection: Selection | undefined): void {
    this.selection = selection;
    if (!selection) this.follow();
  }

  discard(): void {
    this.state.set(undefined);
    this.follow();
  }

  /** Shows the draft as it now is, unless that would drop something typed or disturb the cursor's line. */
  follow(): void {
    const typed = this.state.get();
    const { parts } = this.owner;
    if (this.unsaved || typed?.base === parts) return;
    if (typed && equal(contentOf(typed.base), contentOf(parts))) return this.state.set({ ...typed, base: parts });
    const text = writeYaml(contentOf(parts));
    if (!typed || !this.selection) return this.state.set({ text, base: parts, status: "taken" });
    const { from, to } = this.selection;
    if (from !== to || typed.text !== writeYaml(contentOf(typed.base))) return;
    const cursor = samePlace(typed.text, from, text, (path) => followed(typed.base, path, parts));
    if (cursor === undefined) return;
    this.selection = { from: cursor, to: cursor };
    this.state.set({ text, base: parts, status: "taken", cursor });
  }

  private async read(typed: Typed): Promise<void> {
    this.state.set(typed);
    const isLatest = () => this.state.get() === typed;
    for (await this.wait(PAUSE_MILLIS); isLatest(); await this.wait(RETRY_MILLIS)) {
      const read = await this.flowIn(typed);
      if (!read || !isLatest()) continue;
      if (Array.isArray(read)) return this.state.set({ ...typed, status: "refused", marks: read });
      const made = trace(typed.base, read, { keepsLayout: read.layout === undefined });
      this.owner.merge(typed.base, made, "yaml");
      return this.state.set({ text: typed.text, base: made, status: "taken" });
    }
  }

  /** Or what is wrong with the text, or undefined while the server is away. */
  private async flowIn({ text, base }: Typed): Promise<FlowJson | Mark[] | undefined> {
    const { errors } = parseYaml(text);
    if (errors) return errors;
    const { key } = flowOf(base);
    try {
      const flow = await this.server.parse(text);
      const faults = [
        ...(flow.key === key ? [] : [{ path: ["key"], message: `The key must stay ${key as string}.` }]),
        // While a step that is being moved stands in both places, it cannot be told which is the one that others edit.
        ...stepsIn(flow)
          .filter(({ id, path }) => path !== stepPath(flow, id))
          .map(({ id, path }) => ({ path, message: `Another step has the id ${id}.` })),
      ];
      return faults.length === 0 ? flow : markPaths(text, faults);
    } catch (error) {
      if (!isRefusal(error)) return undefined;
      const problems = error.problem.problems ?? [{ path: "", message: error.message }];
      return markPaths(
        text,
        problems.map(({ path, message }) => ({ path: pathOf(path), message })),
      );
    }
  }
}

function contentOf(parts: Parts): FlowJson {
  return withValue(flowOf(parts), ["layout"], undefined);
}
