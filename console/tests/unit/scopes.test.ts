import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { flattened, overlap } from "../../src/diagram/boxes";
import { viewOf } from "../../src/diagram/folding";
import { layoutOf, tidied } from "../../src/diagram/layout";
import { copySteps, pasteSteps } from "../../src/model/clipboard";
import { addStep, connect, removeSteps, renameStep } from "../../src/model/commands";
import { differencesBetween } from "../../src/model/differences";
import { withValue } from "../../src/model/json";
import { scopeOf, stepIds, stepOf } from "../../src/model/nesting";
import { patchBetween } from "../../src/model/patch";
import { moveInto, wrap } from "../../src/model/scopes";
import { authorsOf, touchesOf } from "../../src/publish/authors";
import { placeOf } from "../../src/publish/places";
import { nestedFlows, order, routed } from "./flows";
import { rig } from "./rig";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const twoScopes = { key: "k", steps: { p: { type: "scope" }, q: { type: "scope" }, a: { type: "end" } } };

test("renaming and removing reach into scopes and out of them", () => {
  const renamed = renameStep(renameStep(order, "fulfil", "f", false), "release", "free", true);
  expect([renamed.start, stepOf(renamed, "take-back").of, stepOf(renamed, "reserve").undo]).toEqual(["f", "f", "free"]);
  expect(renamed.steps.f.steps.free.formerly).toEqual(["release"]);
  const rest = removeSteps(tidied(withValue(order, ["steps", "take-back", "of"], "charge")), ["fulfil"]);
  expect(Object.keys(rest.layout)).toEqual(["$start", "ship", "take-back", "done"]);
  expect(rest.steps["take-back"]).toEqual({ type: "undo", next: "done" });
});

test("a copied scope has new ids all through", () => {
  const { flow, ids } = pasteSteps(order, copySteps(order, ["fulfil", "charge"], new Map()), "fulfil");
  expect(ids).toEqual(["fulfil-2"]);
  expect(flow.steps.fulfil.steps["fulfil-2"]).toMatchObject({
    start: "reserve-2",
    steps: { "reserve-2": { undo: "release-2", next: "charge-2" } },
  });
  expect(stepIds(flow)).toHaveLength(stepIds(order).length + 6);
});

test("a new scope takes the place of its steps, and a start that leaves gives way to the next", () => {
  const { flow } = wrap(order, ["charge"]);
  expect(stepOf(flow, "reserve").next).toBe("scope");
  expect(stepOf(flow, "scope")).toEqual({
    type: "scope",
    start: "charge",
    next: "charged",
    steps: {
      charge: { ...stepOf(order, "charge"), next: "end" },
      refund: stepOf(order, "refund"),
      end: { type: "end" },
    },
  });
  expect(stepOf(wrap(order, ["charged"]).flow, "scope")).toMatchObject({ start: "charged", next: "end" });
  expect(stepOf(wrap(order, ["refund"]).flow, "charge").undo).toBe("scope");
  expect(moveInto(order, ["reserve"], undefined).steps.fulfil.start).toBe("charge");
  expect(moveInto(flow, ["fulfil"], "scope")).toBe(flow);
});

test.each(["a", "b"])("an edit follows a step that is moved and whose scope is renamed (%s moves)", async (mover) => {
  const { server, a, b, sync } = rig(order);
  const [one, other] = mover === "a" ? [a, b] : [b, a];
  one.session.change((flow) => moveInto(flow, ["ship"], "fulfil"));
  one.session.change((flow) => moveInto(flow, ["refund"], undefined));
  one.session.change((flow) => renameStep(flow, "fulfil", "all", false));
  other.set("/steps/ship/topic", "post");
  other.focus("/steps/fulfil/steps/refund/topic")("repay");
  other.session.change((flow) => addStep(flow, "timer", undefined, "fulfil").flow);
  await sync();
  const { all, refund } = server.draft.flow.steps;
  expect([all.steps.ship.topic, refund.topic, all.steps.timer.type]).toEqual(["post", "repay", "timer"]);
  expect([a.cards(), b.cards()]).toEqual([[], []]);
  expect([one.session.undo(), one.session.undo(), one.session.undo()]).toEqual([true, true, true]);
  await sync();
  expect(server.draft.flow.steps.ship.topic).toBe("post");
  expect(server.draft.flow.steps.fulfil.steps.refund.topic).toBe("repay");
});

test("two who add one id to different scopes each keep their step", async () => {
  const { server, a, b, sync } = rig(twoScopes);
  a.session.change((flow) => addStep(flow, "end", undefined, "p").flow);
  b.session.change((flow) => addStep(flow, "end", undefined, "q").flow);
  await sync();
  expect(server.draft.flow.steps.q).toEqual({ type: "scope", start: "end-2", steps: { "end-2": { type: "end" } } });
});

test.each([
  ["one step to two scopes", ["a", "p"], ["a", "q"], ["p", "q", "q/a"]],
  ["two scopes into each other", ["p", "q"], ["q", "p"], ["p", "p/q", "a"]],
])("to move %s clashes, and insisting loses no step", async (_, first, second, expected) => {
  const { server, a, b, sync } = rig(twoScopes);
  const moving =
    ([id, scope]) =>
    (flow) =>
      withValue(moveInto(flow, [id], scope), ["steps", scope, "start"], undefined);
  a.session.change(moving(first));
  b.session.change(moving(second));
  await sync();
  expect(b.cards()).toHaveLength(1);
  b.session.settle(b.state().setAside[0], "yours");
  await sync();
  const { flow } = server.draft;
  expect(
    stepIds(flow)
      .map((id) => [scopeOf(flow, id) ?? [], id].flat().join("/"))
      .sort(),
  ).toEqual(expected.sort());
});

test("a scope is not removed over another's new step in it, and insisting keeps that step", async () => {
  const { server, a, b, sync } = rig(order);
  a.session.change((flow) => addStep(flow, "timer", undefined, "fulfil").flow);
  b.session.change((flow) => removeSteps(flow, ["fulfil"]));
  await sync();
  expect(stepIds(server.draft.flow)).toHaveLength(stepIds(order).length + 1);
  expect(b.cards()).toHaveLength(1);
  b.session.settle(b.state().setAside[0], "yours");
  await sync();
  expect(stepIds(server.draft.flow).sort()).toEqual(["done", "ship", "take-back", "timer"]);
});

test("an edit inside a removed scope clashes, and insisting brings the whole scope back", async () => {
  const { server, a, b, sync } = rig(order);
  a.session.change((flow) => removeSteps(flow, ["fulfil"]));
  b.set("/steps/fulfil/steps/charge/topic", "mine");
  await sync();
  expect(b.state().news.map(({ text }) => text)).toEqual(["a has removed fulfil."]);
  b.session.settle(b.state().setAside[0], "yours");
  await sync();
  expect(server.draft.flow).toEqual(withValue(order, ["steps", "fulfil", "steps", "charge", "topic"], "mine"));
});

test("the YAML view holds back an id that stands twice, and then takes it as a move", async () => {
  const { server, a, b, sync } = rig(twoScopes);
  const text = (rest) =>
    `key: k\nsteps: { p: { type: scope, steps: { a: { type: end } } }, q: { type: scope }${rest} }`;
  a.editYaml(() => text(", a: { type: end }"));
  await sync();
  expect(a.session.yaml.unsaved.marks[0].message).toBe("Another step has the id a.");
  a.editYaml(() => text(""));
  b.set("/steps/a/name", "A");
  await sync();
  expect(server.draft.flow.steps.p.steps).toEqual({ a: { type: "end", name: "A" } });
});

test("a branch that one gives a condition is led elsewhere by another", async () => {
  const { server, a, b, sync } = rig({
    ...routed,
    steps: { ...routed.steps, f: { type: "fork", branches: ["size"] } },
  });
  a.focus("/steps/f/branches/0/when")("= big");
  b.set("/steps/f/branches/0", "review");
  b.session.change((flow) => connect(flow, "f", "branches", "done"));
  await sync();
  const { flow } = server.draft;
  expect(flow.steps.f.branches).toEqual([{ when: "= big", next: "review" }, "done"]);
  expect(removeSteps(flow, ["review", "done"]).steps.f.branches).toEqual([{ when: "= big" }]);
});

test("a move is one difference, with its own author", () => {
  const edited = withValue(order, ["steps", "ship", "topic"], "post");
  const moved = moveInto(edited, ["ship"], "fulfil");
  const touches = touchesOf(order, [
    { ...patchBetween(order, edited), author: "a" },
    { ...patchBetween(edited, moved), author: "b" },
  ]);
  expect(
    differencesBetween(order, moved).map((each) => [
      each.kind,
      placeOf(each.path),
      each.after,
      ...authorsOf(each, touches),
    ]),
  ).toEqual([
    ["changed", "ship › topic", "post", "a"],
    ["moved", "ship", "in fulfil", "b"],
  ]);
});

function expectSound(boxes) {
  for (const box of boxes) {
    const outer = boxes.find(({ id }) => id === box.scope);
    expect(boxes.filter((other) => other !== box && other.scope === box.scope && overlap(box, other))).toEqual([]);
    if (!outer) continue;
    expect(Math.min(box.x - outer.x, box.y - outer.y)).toBeGreaterThan(0);
    expect(
      Math.min(outer.x + outer.width - box.x - box.width, outer.y + outer.height - box.y - box.height),
    ).toBeGreaterThan(0);
  }
}

test("however a flow nests and is folded, each card is inside its frame and hides no other", () => {
  fc.assert(
    fc.property(nestedFlows, fc.subarray(["a", "b", "c", "d"]), (flow, folded) => {
      const view = viewOf(layoutOf(flow), new Set(folded));
      expectSound(view.boxes);
      const unfolded = new Map(flattened(layoutOf(flow)).map(({ id, y }) => [id, y]));
      for (const { id, y } of view.boxes) expect(view.unfoldedY(y)).toBeCloseTo(unfolded.get(id));
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("an undo stands to the right of its step, and a frame that grows pushes on what is below it", () => {
  const flow = tidied(order);
  const { reserve, release, charge, charged, ship } = flow.layout;
  expect([release.y, charge.x]).toEqual([reserve.y, reserve.x]);
  expect(release.x).toBeGreaterThan(reserve.x);
  const grown = flattened(layoutOf(addStep(flow, "end", { x: charged.x, y: charged.y + 102 }, "fulfil").flow));
  expectSound(grown);
  expect(grown.find(({ id }) => id === "ship")).toMatchObject({ x: ship.x, y: expect.closeTo(ship.y + 102, 0) });
});
