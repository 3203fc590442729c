import { addCatch, addStep, connect, move, removeSteps, renameField, renameStep } from "../../../src/model/commands";
import { freeId, freeName, outletsOf, ownerOf, typeOf, type FlowJson } from "../../../src/model/flow";
import { at, itemsOf, namesOf, withValue, type Path } from "../../../src/model/json";
import { splitPath, stepIds, stepOf, stepPath } from "../../../src/model/nesting";
import { moveInto, scopesFor } from "../../../src/model/scopes";
import type { Editor } from "./Editor";
import { thingsIn, type Thing } from "./marks";

type Command = (flow: FlowJson) => FlowJson;

const restOf = (path: Path) => splitPath(path).rest;

/** What editors do, chosen by a seed. */
export class Moves {
  private count = 0;

  constructor(private state: number) {}

  below(bound: number): number {
    this.state = (this.state * 48_271) % 2_147_483_647;
    return Math.floor(this.state / 7) % bound;
  }

  pick<T>(items: readonly T[]): T | undefined {
    return items[this.below(items.length || 1)];
  }

  make(editor: Editor): void {
    const { session } = editor;
    const command = () =>
      this.pick([
        this.rename,
        this.reorder,
        this.reorder,
        this.link,
        this.link,
        this.remove,
        this.drag,
        this.nest,
        this.nest,
      ])!;
    const moves: [number, () => unknown][] = [
      [6, () => this.focus(editor)],
      [6, () => editor.typeOn?.()],
      [4, () => this.add(editor)],
      [7, () => editor.act(() => session.change(command()))],
      [3, () => editor.editYaml((flow) => this.retype(this.pick([command(), this.retype, this.addWhole])!(flow)))],
      [1, () => session.yaml.select(this.pick([undefined, { from: 0, to: 5 }]))],
      [3, () => editor.act(() => session.undo())],
      [1, () => editor.act(() => session.redo())],
      [2, () => this.answer(editor)],
      [4, () => session.refresh()],
      [2, () => (editor.isOffline = this.below(3) === 0)],
      [1, () => this.below(3) === 0 && editor.reload()],
    ];
    this.pick(moves.flatMap(([weight, act]) => Array.from({ length: weight }, () => act)))!();
  }

  private mark(thing: string | number): string {
    return `m${thing}v${++this.count}`;
  }

  /** One without a mark is still its author's to fill in. */
  private marked(flow: FlowJson, isWanted: (path: Path) => boolean = () => true): Thing | undefined {
    return this.pick(thingsIn(flow).filter(({ path, numbers }) => numbers.length > 0 && isWanted(path)));
  }

  private focus(editor: Editor): void {
    const thing = this.marked(editor.flow);
    if (thing) editor.focus(this.pick(thing.fields)!, () => this.mark(thing.numbers[0]!));
    editor.typeOn?.();
  }

  /** Blank at first, as the palette and the forms add it, so that two editors often add the very same. */
  private add(editor: Editor): void {
    const { flow, path } = this.blank(editor.flow);
    editor.session.change(() => flow);
    const number = ++this.count;
    const thing = thingsIn(editor.flow).find((each) => each.path.join() === path.join())!;
    editor.focus(this.pick(thing.fields)!, () => this.mark(number));
    editor.typeOn?.();
  }

  private blank(flow: FlowJson): { flow: FlowJson; path: Path } {
    const id = this.pick([...stepIds(flow), ""])!;
    const step = stepOf(flow, id);
    const inside = (path: Path, value: object | string) => ({ flow: withValue(flow, path, value as never), path });
    switch (typeOf(step)) {
      case "choice":
        return inside([...stepPath(flow, id), "cases", String(itemsOf(at(step, "cases")).length)], {});
      case "set":
        return inside([...stepPath(flow, id), "set", freeName("variable", namesOf(at(step, "set")))], "");
      case "external":
        return {
          flow: addCatch(flow, id, "event"),
          path: [...stepPath(flow, id), "catch", freeId("on-event", namesOf(at(step, "catch")))],
        };
      default: {
        const type = this.pick(["choice", "external", "set", "fork", "scope"] as const)!;
        const added = addStep(flow, type, { x: 0, y: 0 }, typeOf(step) === "scope" ? id : undefined);
        return { flow: added.flow, path: stepPath(added.flow, added.id) };
      }
    }
  }

  private readonly addWhole: Command = (before) => {
    const { flow, path } = this.blank(before);
    const number = ++this.count;
    const { fields } = thingsIn(flow).find((each) => each.path.join() === path.join())!;
    return fields.reduce(
      (sum, field) => withValue(sum, field, this.mark(number)),
      withValue(flow, ["layout"], undefined),
    );
  };

  private readonly retype: Command = (flow) => {
    const thing = this.marked(flow);
    return thing ? withValue(flow, this.pick(thing.fields)!, this.mark(thing.numbers[0]!)) : flow;
  };

  private readonly rename: Command = (flow) => {
    const path = this.marked(flow, (each) => restOf(each)[0] !== "cases")?.path;
    if (!path) return flow;
    const [within, from] = [path.slice(0, -1), path.at(-1)!];
    const isStep = restOf(path).length === 0;
    const to = freeId(
      this.pick(restOf(path)[0] === "set" ? ["<<", "a/b", "~"] : ["one", "two"])!,
      isStep ? stepIds(flow) : namesOf(at(flow, ...within)),
    );
    return isStep ? renameStep(flow, from, to, this.below(2) === 0) : renameField(flow, within, from, to);
  };

  private readonly reorder: Command = (flow) => {
    const path = this.marked(flow, (each) => restOf(each)[0] === "cases" && each.at(-1) !== "0")?.path;
    if (!path) return flow;
    const [cases, i] = [itemsOf(at(flow, ...path.slice(0, -1))), Number(path.at(-1))];
    return withValue(flow, path.slice(0, -1), cases.toSpliced(i - 1, 2, cases[i]!, cases[i - 1]!));
  };

  private readonly link: Command = (flow) => {
    const [source = "", target = ""] = [this.pick(stepIds(flow)), this.pick(stepIds(flow))];
    return connect(flow, source, this.pick(outletsOf(flow, source))?.id ?? "", target);
  };

  private readonly remove: Command = (flow) => {
    const path = this.marked(flow)?.path;
    return !path
      ? flow
      : restOf(path).length === 0
        ? removeSteps(flow, [ownerOf(path)!])
        : withValue(flow, path, undefined);
  };

  private readonly nest: Command = (flow) => {
    const ids = [this.pick(stepIds(flow)) ?? ""];
    return moveInto(flow, ids, this.pick([undefined, ...scopesFor(flow, ids)]));
  };

  private readonly drag: Command = (flow) =>
    move(flow, new Map([[this.pick(stepIds(flow)) ?? "$start", { x: this.below(500), y: 0 }]]));

  private answer(editor: Editor): void {
    const { session } = editor;
    const { setAside, news } = session.state.get();
    const [card, item] = [this.pick(setAside), this.pick(news)];
    const isInsisting = this.below(2) === 0;
    const before = editor.onCards();
    editor.act(() =>
      card ? session.settle(card, isInsisting ? "yours" : "theirs") : item && session.answer(item, isInsisting),
    );
    if (!isInsisting) for (const mark of before) if (!editor.onCards().includes(mark)) editor.dropped.add(mark);
  }
}
