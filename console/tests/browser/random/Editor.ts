import { ApiError } from "../../../src/api/errors";
import { DraftSession } from "../../../src/builder/session/DraftSession";
import type { DraftServer } from "../../../src/builder/session/state";
import { at, parseJson, type Path } from "../../../src/model/json";
import { insist } from "../../../src/model/merge";
import { addressOf, flowOf } from "../../../src/model/parts";
import { parseYaml, writeYaml } from "../../../src/model/yaml";
import { marksIn } from "./marks";

const away = () => new ApiError({ title: "", status: 0, code: "unavailable", detail: "" });

/**
 * A session whose requests, answers and timers each wait until the test lets them go, so that a seed decides the order
 * of all that happens. It notes which marks its author has knowingly taken out.
 */
export class Editor {
  session!: DraftSession;
  isOffline = false;
  readonly waiting: (() => unknown)[] = [];
  readonly written = new Set<string>();
  readonly dropped = new Set<string>();
  /** Types on in the field that has the cursor. */
  typeOn: (() => void) | undefined;
  private readonly server: DraftServer;

  constructor(
    readonly name: string,
    private readonly api: string,
    key: string,
  ) {
    const draft = `/flows/${key}/draft`;
    this.server = {
      read: () => this.request("GET", draft),
      history: async (cursor) => (await this.request("GET", `${draft}/history?cursor=${cursor}&limit=20`)).items,
      edit: (baseRevision, patch, id) =>
        this.request("PATCH", draft, JSON.stringify({ baseRevision, ...patch }), { "Sluice-Edit-Id": id }),
      parse: async (text) => (await this.request("POST", "/import", text)).flow,
    };
  }

  get flow() {
    return flowOf(this.session.parts);
  }

  open(from: ConstructorParameters<typeof DraftSession>[1]) {
    this.session = new DraftSession(this.server, from, () => new Promise((resume) => this.waiting.push(resume)));
    this.typeOn = undefined;
  }

  /** A request that was on its way may still arrive. */
  reload() {
    const kept = JSON.stringify(this.session.unsaved ?? this.session.state.get().saved.draft);
    this.session.close();
    this.open(parseJson(kept) as never);
  }

  /** Whatever the author sees go, by an action on the canvas, in a form or on a card, goes knowingly. */
  act(action: () => unknown) {
    const before = this.flow;
    action();
    this.note(before, this.flow);
  }

  focus(path: Path, nextText: () => string) {
    const address = addressOf(this.session.parts, path);
    let seen = at(this.flow, ...path);
    this.typeOn = () => {
      const text = nextText();
      this.note(seen, text);
      this.session.write(address, seen, text);
      seen = text;
    };
  }

  editYaml(command: (flow: typeof this.flow) => typeof this.flow) {
    const { yaml } = this.session;
    yaml.follow();
    const before = parseYaml(yaml.state.get()!.text).value;
    const after = command(before);
    this.note(before, after);
    yaml.type(writeYaml(after));
  }

  /** The marks that only its cards have. */
  onCards(): string[] {
    const { parts, setAside } = this.session.state.get();
    const shown = marksIn(this.flow);
    return setAside
      .flatMap(({ changes }) => marksIn(flowOf(insist(parts, changes))))
      .filter((mark) => !shown.includes(mark));
  }

  async letGo(index: number) {
    await this.waiting.splice(index, 1)[0]?.();
    await new Promise(setImmediate);
  }

  private note(before: unknown, after: unknown) {
    const [earlier, later] = [marksIn(before), marksIn(after)];
    for (const mark of earlier) if (!later.includes(mark)) this.dropped.add(mark);
    for (const mark of later) if (!earlier.includes(mark)) this.written.add(mark);
  }

  private request(method: string, route: string, body?: string, headers = {}) {
    return new Promise((resolve, reject) =>
      this.waiting.push(async () => {
        if (this.isOffline) return reject(away());
        const answer = await fetch(this.api + route, {
          method,
          body,
          headers: { ...headers, "Sluice-Author": this.name },
        });
        const content = await answer.json();
        this.waiting.push(() =>
          this.isOffline ? reject(away()) : answer.ok ? resolve(content) : reject(new ApiError(content)),
        );
      }),
    );
  }
}
