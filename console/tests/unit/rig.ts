import { vi } from "vitest";
import { ApiError } from "../../src/api/errors";
import { DraftSession } from "../../src/builder/session/DraftSession";
import { shownIn } from "../../src/model/differences";
import { at, pathOf, withValue } from "../../src/model/json";
import { addressOf, flowOf } from "../../src/model/parts";
import { patchBetween, patched } from "../../src/model/patch";
import { parseYaml } from "../../src/model/yaml";
import { routed } from "./flows";

export const failure = (status: number, code: string) => new ApiError({ title: "", status, code, detail: code });

/** Two editors of one draft, on a server stricter than the real one: any edit of an older revision clashes. */
export function rig(flow = routed) {
  const server = {
    draft: { key: flow.key, revision: 1, flow, problems: [] },
    history: [],
    /** What the next edits meet, and whether each is applied first. */
    faults: [],
    apply(patch, entry) {
      const revision = server.draft.revision + 1;
      server.draft = { ...server.draft, revision, flow: patched(server.draft.flow ?? {}, patch) };
      server.history.push({ ...patch, ...entry, revision });
    },
    discard() {
      server.apply(patchBetween(server.draft.flow, { key: flow.key }), { kind: "discarded", author: "a" });
      server.draft.flow = undefined;
    },
  };

  function editor(author: string) {
    const online =
      (call) =>
      async (...input) => {
        if (self.isOffline) throw failure(0, "unavailable");
        return call(...input);
      };
    const found = () => {
      if (!server.draft.flow) throw failure(404, "not-found");
      return server.draft;
    };
    const connection = {
      read: online(found),
      history: online((after) => server.history.filter(({ revision }) => revision > after)),
      parse: online((text) => parseYaml(text).value),
      edit: online((baseRevision, patch, id) => {
        if (baseRevision !== 0 && baseRevision !== found().revision) throw failure(409, "draft-conflict");
        const { error, isApplied = true } = server.faults.shift() ?? {};
        if (isApplied) server.apply(patch, { kind: "edited", author, id });
        if (error) throw error;
        return server.draft;
      }),
    };
    const self = {
      isOffline: false,
      connection,
      session: new DraftSession(connection, server.draft),
      state: () => self.session.state.get(),
      set: (pointer, value) => self.session.change((before) => withValue(before, pathOf(pointer), value), pointer),
      /** Gives the way to type on in a field that has the cursor. */
      focus(pointer) {
        const address = addressOf(self.session.parts, pathOf(pointer));
        let seen = at(flowOf(self.session.parts), ...pathOf(pointer));
        return (text) => {
          self.session.write(address, seen, text);
          seen = text;
        };
      },
      editYaml(change) {
        self.session.yaml.follow();
        self.session.yaml.type(change(self.session.yaml.state.get().text));
      },
      /** Of each card, its author's value and the draft's. */
      cards: () =>
        self.state().setAside.map(({ changes: [first] }) => [first.after, shownIn(self.session.parts, first)]),
    };
    return self;
  }

  const [a, b] = [editor("a"), editor("b")];
  return {
    server,
    a,
    b,
    /** Lets both save, `a` first, and then hear of each other. */
    async sync() {
      const wasOffline = b.isOffline;
      for (const isOffline of [true, wasOffline, wasOffline]) {
        b.isOffline = isOffline;
        for (const { session } of [a, b]) session.refresh();
        await vi.advanceTimersByTimeAsync(5_000);
      }
    },
  };
}
