import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { ApiError } from "../../src/api/errors";
import { DraftSession } from "../../src/builder/DraftSession";
import { pathOf, withValue } from "../../src/model/json";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const failure = (status: number, code: string) => new ApiError({ title: "", status, code, detail: code });

/** Stricter than the real one: any edit of an older revision clashes. */
function rig() {
  const server = {
    draft: { key: "k", revision: 1, flow: { name: "old" }, problems: [] },
    /** What the next edits meet, and whether each is applied first. */
    faults: [],
    apply(set) {
      const flow = Object.entries(set).reduce(
        (sum, [path, value]) => withValue(sum, pathOf(path), value),
        server.draft.flow,
      );
      server.draft = { ...server.draft, revision: server.draft.revision + 1, flow };
    },
    read: async () => server.draft,
    async edit(baseRevision, { set, unset }) {
      if (baseRevision !== server.draft.revision) throw failure(409, "draft-conflict");
      const { error, isApplied = true } = server.faults.shift() ?? {};
      if (isApplied) server.apply({ ...set, ...Object.fromEntries(unset.map((path) => [path, undefined])) });
      if (error) throw error;
      return server.draft;
    },
  };
  const session = new DraftSession(server, server.draft);
  const type = (field: string, value: string) => session.change((flow) => ({ ...flow, [field]: value }), field);
  return { server, session, type };
}

test("keystrokes in one field are saved and undone as one", async () => {
  const { server, session, type } = rig();
  for (const text of ["n", "ne", "new"]) type("name", text);
  await vi.runAllTimersAsync();
  expect(server.draft).toMatchObject({ revision: 2, flow: { name: "new" } });
  session.undo();
  await vi.runAllTimersAsync();
  expect(server.draft.flow).toEqual({ name: "old" });
});

test.each([true, false])("an edit whose answer is lost is saved once (it had arrived: %s)", async (isApplied) => {
  const { server, session, type } = rig();
  server.faults.push({ error: failure(0, "unavailable"), isApplied });
  type("name", "first");
  await vi.advanceTimersByTimeAsync(300);
  type("name", "second");
  await vi.runAllTimersAsync();
  expect(server.draft).toMatchObject({ revision: 3, flow: { name: "second" } });
  expect(session.state.get()).toMatchObject({ queue: [], setAside: [] });
});

test("a clash holds up no other edit, and either value can be kept", async () => {
  for (const [keep, name] of [
    ["yours", "mine"],
    ["theirs", "theirs"],
  ]) {
    const { server, session, type } = rig();
    server.apply({ "/name": "theirs" });
    type("name", "mine");
    type("description", "text");
    await vi.runAllTimersAsync();
    const [clash] = session.state.get().setAside;
    expect(clash.conflicts).toEqual([{ path: ["name"], yours: "mine", theirs: "theirs" }]);
    session.settle(clash, keep);
    await vi.runAllTimersAsync();
    expect(server.draft.flow).toEqual({ name, description: "text" });
  }
});

test("a refused edit is kept with its reason until the field is edited again", async () => {
  const { server, session, type } = rig();
  server.faults.push({ error: failure(413, "too-large"), isApplied: false });
  type("name", "huge");
  await vi.runAllTimersAsync();
  expect(session.state.get()).toMatchObject({
    flow: { name: "old" },
    setAside: [{ refusal: "too-large", edit: { after: { name: "huge" } } }],
  });
  type("name", "small");
  await vi.runAllTimersAsync();
  expect(session.state.get()).toMatchObject({ saved: { flow: { name: "small" } }, setAside: [] });
});
