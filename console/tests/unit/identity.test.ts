import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { addCatch, addStep, connect, removeSteps, renameField, renameStep } from "../../src/model/commands";
import { routed } from "./flows";
import { rig } from "./rig";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const [big, small] = routed.steps.size.cases;
const addExternal = (flow) => addStep(flow, "external", { x: 0, y: 0 }).flow;

test("an edit follows its case when another moves it, and then edits it too", async () => {
  const { server, a, b, sync } = rig();
  a.set("/steps/size/cases", [small, big]);
  a.set("/steps/size/cases/1/when", "= huge");
  a.set("/steps/size/cases/1/next", "done");
  b.set("/steps/size/cases/0/name", "Big");
  b.set("/steps/size/cases/2", { when: "= odd" });
  await sync();
  expect(server.draft.flow.steps.size.cases).toEqual([
    small,
    { when: "= huge", next: "done", name: "Big" },
    { when: "= odd" },
  ]);
  expect(b.cards()).toEqual([]);
});

test("two who add the same step, catch or variable each keep their own", async () => {
  const { server, a, b, sync } = rig({ ...routed, steps: { ...routed.steps, vars: { type: "set" } } });
  for (const [name, editor] of Object.entries({ a, b })) {
    editor.session.change(addExternal);
    editor.set("/steps/external/topic", name);
    editor.session.change((flow) => addCatch(flow, "review", "error"));
    editor.set("/steps/vars/set/variable", "");
    editor.focus("/steps/vars/set/variable")(name);
  }
  await sync();
  const { steps } = server.draft.flow;
  expect([steps.external.topic, steps["external-2"].topic]).toEqual(["a", "b"]);
  expect(Object.keys(steps.review.catch)).toEqual(["late", "on-error", "on-error-2"]);
  expect(steps.vars.set).toEqual({ variable: "a", variable2: "b" });
  expect(b.cards()).toEqual([]);
  expect(b.state().news[0].text).toBe("Someone else took the name external first, so yours is external-2.");
});

test("two values for one new variable clash", async () => {
  const { server, a, b, sync } = rig({ key: "k", steps: { vars: { type: "set" } } });
  a.set("/steps/vars/set/total", 1);
  b.set("/steps/vars/set/total", 2);
  await sync();
  b.session.settle(b.state().setAside[0], "yours");
  await sync();
  expect(server.draft.flow.steps.vars.set).toEqual({ total: 2 });
});

test.each(["a", "b"])("edits and links follow a renamed step and catch (%s renames)", async (renamer) => {
  const { server, a, b, sync } = rig();
  const [one, other] = renamer === "a" ? [a, b] : [b, a];
  one.session.change((flow) => renameStep(flow, "review", "check", true));
  one.session.change((flow) => renameField(flow, ["steps", "check", "catch"], "late", "overdue"));
  other.set("/steps/review/catch/late/after", "2h");
  other.session.change((flow) => connect(flow, "size", "default", "review"));
  await sync();
  const { steps } = server.draft.flow;
  expect(Object.keys(steps).sort()).toEqual(["check", "done", "size"]);
  expect([steps.size.default, steps.check.catch]).toEqual(["check", { overdue: { after: "2h", next: "done" } }]);
  expect(b.cards()).toEqual([]);
});

test("an edit of a removed step clashes, and insisting puts the step back with the ways to it", async () => {
  const { server, a, b, sync } = rig();
  a.session.change((flow) => removeSteps(flow, ["review"]));
  b.set("/steps/review/topic", "mine");
  await sync();
  expect(b.cards()).toEqual([["mine", undefined]]);
  b.session.settle(b.state().setAside[0], "yours");
  await sync();
  expect(server.draft.flow.steps).toEqual({ ...routed.steps, review: { ...routed.steps.review, topic: "mine" } });
});

test.each([
  ["edited", "/steps/review/topic", "theirs"],
  ["led to", "/steps/size/default", "review"],
])("the removal of a step that another has %s clashes whole", async (_, pointer, value) => {
  const { server, a, b, sync } = rig();
  a.set(pointer, value);
  b.session.change((flow) => removeSteps(flow, ["review"]));
  await sync();
  expect(server.draft.flow.steps.size.cases[0].next).toBe("review");
  b.session.settle(b.state().setAside[0], "yours");
  await sync();
  expect(server.draft.flow.steps).toEqual(removeSteps(routed, ["review"]).steps);
});

test("undo passes over a step that another has since led to", async () => {
  const { a, b, sync } = rig();
  a.session.change(addExternal);
  await sync();
  b.set("/steps/size/default", "external");
  await sync();
  expect(a.session.undo()).toBe(false);
});
