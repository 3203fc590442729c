import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { DraftSession } from "../../src/builder/session/DraftSession";
import { takeOver } from "../../src/builder/session/earlier";
import { addStep, removeSteps } from "../../src/model/commands";
import { parseJson } from "../../src/model/json";
import { routed } from "./flows";
import { failure, rig } from "./rig";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test("keystrokes in one field are saved and undone as one", async () => {
  const { server, a, sync } = rig();
  ["n", "ne", "new"].forEach(a.focus("/name"));
  await sync();
  expect(server.draft).toMatchObject({ revision: 2, flow: { name: "new" } });
  a.session.undo();
  await sync();
  expect(server.draft.flow).toEqual(routed);
});

test.each([true, false])("a step whose answer is lost is added once (it had arrived: %s)", async (isApplied) => {
  const { server, a, sync } = rig();
  server.faults.push({ error: failure(0, "unavailable"), isApplied });
  a.session.change((flow) => addStep(flow, "end", { x: 0, y: 0 }).flow);
  await vi.advanceTimersByTimeAsync(300);
  a.set("/steps/end/name", "Over");
  await sync();
  expect(server.draft.flow.steps).toEqual({ ...routed.steps, end: { type: "end", name: "Over" } });
  expect(a.session.unsaved).toBeUndefined();
});

test.each([
  ["yours", "mine"],
  ["theirs", "theirs"],
])("a clash holds up no other edit, and %s can be kept", async (keep, name) => {
  const { server, a, b, sync } = rig();
  a.set("/name", "theirs");
  b.set("/name", "mine");
  b.set("/description", "text");
  await sync();
  expect(b.cards()).toEqual([["mine", "theirs"]]);
  b.session.settle(b.state().setAside[0], keep);
  await sync();
  expect(server.draft.flow).toMatchObject({ name, description: "text" });
});

test("two who type in one field end with both whole values", async () => {
  const { a, b, sync } = rig();
  const [typeA, typeB] = [a, b].map((editor) => editor.focus("/name"));
  for (let length = 1; length <= 5; length++) {
    typeA("alpha".slice(0, length));
    typeB("bravo".slice(0, length));
    await sync();
  }
  expect([a.cards(), b.cards()]).toEqual([[], [["bravo", "alpha"]]]);
});

test("a step is as it was once its only header has been removed again", async () => {
  const { server, a, sync } = rig();
  a.set("/steps/review/headers/Accept", "");
  a.set("/steps/review/headers/Accept", undefined);
  await sync();
  expect(server.draft.flow).toEqual(routed);
});

test("undo leaves an edit that was set aside on its card", async () => {
  const { a, b, sync } = rig();
  a.session.change((flow) => removeSteps(flow, ["review"]));
  b.set("/steps/review/topic", "mine");
  await sync();
  b.session.undo();
  expect(b.cards()).toEqual([["mine", undefined]]);
});

test("a refused edit is kept with its reason until more is typed in its field", async () => {
  const { server, a, sync } = rig();
  server.faults.push({ error: failure(413, "too-large"), isApplied: false });
  const type = a.focus("/name");
  type("huge");
  await sync();
  expect(a.state().setAside).toMatchObject([{ refusal: "too-large", changes: [{ after: "huge" }] }]);
  type("small");
  await sync();
  expect([server.draft.flow.name, a.cards()]).toEqual(["small", []]);
});

test("of typed YAML only what clashes is set aside, and each clash has a card of its own", async () => {
  const { server, a, b, sync } = rig();
  b.isOffline = true;
  b.editYaml((text) => text.replace("reviews", "mine").replace("1h", "2h") + "  extra:\n    type: end\n");
  a.set("/steps/review/topic", "theirs");
  await sync();
  b.isOffline = false;
  await sync();
  b.editYaml((text) => text + "name: mine\n");
  a.set("/name", "theirs");
  await sync();
  expect(b.cards()).toEqual([
    ["mine", "theirs"],
    ["mine", "theirs"],
  ]);
  for (const card of b.state().setAside) b.session.settle(card, "theirs");
  await sync();
  expect(server.draft.flow.steps).toMatchObject({
    review: { topic: "theirs", catch: { late: { after: "2h" } } },
    extra: {},
  });
});

test("the YAML view follows others around its cursor, and stands still if they change the cursor's line", async () => {
  const { a, b, sync } = rig();
  const { yaml } = b.session;
  yaml.follow();
  const offset = yaml.state.get().text.indexOf("reviews") + 3;
  yaml.select({ from: offset, to: offset });
  a.set("/steps/size/description", "Above\nthe cursor");
  a.set("/steps/done/name", "Below");
  await sync();
  yaml.follow();
  const { text, cursor } = yaml.state.get();
  expect(text).toContain("Below");
  expect(cursor).toBe(text.indexOf("reviews") + 3);

  a.set("/steps/review/topic", "other");
  await sync();
  yaml.follow();
  expect(yaml.state.get().text).toBe(text);
  yaml.select(undefined);
  expect(yaml.state.get().text).toContain("topic: other");
});

test("what is unsaved survives a reload, and still follows its step", async () => {
  const { server, a, b, sync } = rig();
  b.isOffline = true;
  b.set("/steps/size/cases/0/name", "Big");
  a.set("/steps/size/cases", routed.steps.size.cases.toReversed());
  await sync();
  const kept = JSON.stringify(b.session.unsaved);
  b.session.close();
  b.isOffline = false;
  b.session = new DraftSession(b.connection, parseJson(kept));
  await sync();
  expect(server.draft.flow.steps.size.cases[1]).toMatchObject({ name: "Big", when: "= big" });
});

test("what the console of 0.1.0 left unsaved in the tab is saved or set aside", async () => {
  const { server, b, sync } = rig();
  const { review } = routed.steps;
  const edit = (before, after) => ({ before: { steps: { review: before } }, after: { steps: { review: after } } });
  takeOver(b.session, {
    queue: [edit(review, { ...review, name: "Review" })],
    setAside: [{ edit: edit({ ...review, topic: "old" }, { ...review, topic: "mine" }) }],
  });
  await sync();
  expect(server.draft.flow.steps.review).toEqual({ ...review, name: "Review" });
  expect(b.cards()).toEqual([["mine", "reviews"]]);
});

test("an editor is told that a new flow was discarded, and can put it back with what was unsaved", async () => {
  const { server, b, sync } = rig();
  server.discard();
  b.set("/steps/review/topic", "mine");
  await sync();
  expect(b.state().isGone).toBe(true);
  await b.session.restore();
  await sync();
  expect(server.draft.flow.steps).toEqual({ ...routed.steps, review: { ...routed.steps.review, topic: "mine" } });
  expect(b.state()).toMatchObject({ isGone: false, setAside: [] });
});

test("an editor is told when the step that is open is removed, and can put it back with the ways to it", async () => {
  const { server, a, b, sync } = rig();
  b.session.lookAt(Object.keys(b.session.parts).filter((key) => b.session.parts[key].name === "review"));
  a.session.change((flow) => removeSteps(flow, ["review"]));
  await sync();
  const [news] = b.state().news;
  expect(news.text).toBe("a has removed review.");
  b.session.answer(news, true);
  await sync();
  expect(server.draft.flow).toEqual(routed);
});
