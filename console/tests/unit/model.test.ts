import fc from "fast-check";
import { expect, test } from "vitest";
import { pasteSteps, copySteps } from "../../src/model/clipboard";
import { removeSteps, renameStep } from "../../src/model/commands";
import { Digits, equal, parseJson, pathOf, pointerOf, withValue } from "../../src/model/json";
import { applyEdit, editBetween, patchBetween, reversed } from "../../src/model/merge";
import { markPaths, parseYaml, writeYaml } from "../../src/model/yaml";
import { describeImpact } from "../../src/publish/impact";
import { flows } from "./flows";

const SEEDED = { seed: 1, numRuns: 300 };

const forked = {
  start: "fork",
  steps: {
    fork: { type: "fork", branches: ["a", "join"], join: "join" },
    a: { type: "choice", cases: [{ when: true, next: "join" }], default: "join", formerly: ["z"] },
    join: { type: "join", next: "fork" },
  },
};

test("an edit turns the one flow into the other, and its reverse turns that back", () => {
  fc.assert(
    fc.property(flows, flows, (before, after) => {
      const edit = editBetween(before, after);
      fc.pre(edit !== undefined);
      expect(applyEdit(before, edit)).toEqual({ flow: after, conflicts: [] });
      expect(applyEdit(after, reversed(edit))).toEqual({ flow: before, conflicts: [] });
      expect(applyEdit(after, edit)).toEqual({ flow: after, conflicts: [] });
    }),
    SEEDED,
  );
});

test("a patch turns the one flow into the other", () => {
  fc.assert(
    fc.property(flows, flows, (before, after) => {
      const { set, unset } = patchBetween(before, after);
      const writes = [...Object.entries(set), ...unset.map((path) => [path, undefined])];
      expect(writes.reduce((flow, [path, value]) => withValue(flow, pathOf(path), value), before)).toEqual(after);
    }),
    SEEDED,
  );
});

test("two edits clash in either order or in neither, and otherwise give one result", () => {
  fc.assert(
    fc.property(flows, flows, flows, (base, mine, theirs) => {
      const [myEdit, theirEdit] = [editBetween(base, mine), editBetween(base, theirs)];
      fc.pre(myEdit !== undefined && theirEdit !== undefined);
      const [one, other] = [applyEdit(theirs, myEdit), applyEdit(mine, theirEdit)];
      expect(one.conflicts.length === 0).toBe(other.conflicts.length === 0);
      if (one.conflicts.length === 0) expect(one.flow).toEqual(other.flow);
    }),
    { ...SEEDED, numRuns: 2_000 },
  );
});

test("an edit of a step that another has removed clashes with the whole step, which it can put back", () => {
  const mine = withValue(forked, ["steps", "a", "name"], "A");
  const { flow, conflicts } = applyEdit(withValue(forked, ["steps", "a"], undefined), editBetween(forked, mine));
  expect(conflicts).toEqual([{ path: ["steps", "a"], yours: mine.steps.a, theirs: undefined }]);
  expect(flow).toEqual(mine);
});

test("renaming and removing a step reach every kind of reference", () => {
  expect(renameStep(forked, "join", "j", true).steps).toEqual({
    fork: { type: "fork", branches: ["a", "j"], join: "j" },
    a: { ...forked.steps.a, cases: [{ when: true, next: "j" }], default: "j" },
    j: { type: "join", next: "fork", formerly: ["join"] },
  });
  expect(renameStep(forked, "a", "z", false).steps.z.formerly).toBeUndefined();
  expect(removeSteps(forked, ["fork", "join"])).toEqual({
    steps: { a: { type: "choice", cases: [{ when: true }], formerly: ["z"] } },
  });
});

test("copies are connected among themselves only, and take over no instances", () => {
  const { flow, ids } = pasteSteps(forked, copySteps(forked, ["a", "join"], new Map()));
  expect(ids).toEqual(["a-2", "join-2"]);
  expect(flow.steps["a-2"]).toEqual({ type: "choice", cases: [{ when: true, next: "join-2" }], default: "join-2" });
  expect(flow.steps["join-2"]).toEqual({ type: "join" });
  expect(pasteSteps(forked, "just some text")).toBeUndefined();
});

test("numbers keep their digits through JSON and YAML", () => {
  const text = '{"a":[250.00,9007199254740993123,-0.10,1e3,7],"b":"250.00"}';
  expect(JSON.stringify(parseYaml(writeYaml(parseJson(text))).value)).toBe(text);
  expect(parseYaml("[007, +1., .50, yes, 2030-01-31, 1.2.3]").value).toEqual([
    7,
    1,
    new Digits("0.50"),
    "yes",
    "2030-01-31",
    "1.2.3",
  ]);
  expect(parseYaml(".inf").errors).toHaveLength(1);
});

test("any value comes back from its YAML, and any path from its pointer", () => {
  fc.assert(
    fc.property(fc.json(), (text) => equal(parseYaml(writeYaml(parseJson(text))).value, parseJson(text))),
    SEEDED,
  );
  fc.assert(
    fc.property(
      fc.array(fc.stringMatching(/^[~/01a]*$/)),
      (path) => void expect(pathOf(pointerOf(path))).toEqual(path),
    ),
    SEEDED,
  );
});

test("a problem is marked on its value or, if that is missing, on its step", () => {
  const text = "steps:\n  a: { after: soon }\n";
  const marks = markPaths(
    text,
    ["after", "next"].map((name) => ({ path: ["steps", "a", name], message: "" })),
  );
  expect(marks.map(({ from, to }) => text.slice(from, to))).toEqual(["soon", "a"]);
});

test("a preview is put into words", () => {
  expect(describeImpact("retime", { instances: 1300, later: 1204, earlier: 17, dueNow: 17, blocked: 0 })).toBe(
    "1,300 instances get the new times. 1,204 timers move later, 17 fire at once.",
  );
  expect(describeImpact("migrate", { instances: 3, later: 0, earlier: 0, dueNow: 0, blocked: 2 })).toBe(
    "1 instance moves to this version. No waiting timer moves.",
  );
});
