import fc from "fast-check";
import { expect, test } from "vitest";
import { changesBetween, reversed } from "../../src/model/changes";
import { renameField, renameStep } from "../../src/model/commands";
import { differencesBetween } from "../../src/model/differences";
import { withValue } from "../../src/model/json";
import { merge } from "../../src/model/merge";
import { addressOf, flowOf } from "../../src/model/parts";
import { patchBetween, patched } from "../../src/model/patch";
import { partsOf, trace, withNewParts } from "../../src/model/trace";
import { authorsOf, touchesOf } from "../../src/publish/authors";
import { describeImpact, describeProgress, describeRenames } from "../../src/publish/impact";
import { placeOf } from "../../src/publish/places";
import { flows as flatFlows, nestedFlows, routed } from "./flows";

const SEEDED = { seed: 1, numRuns: 500 };
const flows = fc.oneof(flatFlows, nestedFlows);

test("a flow comes back from its parts, in its own order, whatever flow they were traced from", () => {
  fc.assert(
    fc.property(flows, flows, (before, after) => void expect(flowOf(trace(partsOf(before), after))).toEqual(after)),
    SEEDED,
  );
  expect(JSON.stringify(flowOf(partsOf(routed)))).toBe(JSON.stringify(routed));
});

test("changes turn the one flow into the other, and their reverse turns that back", () => {
  fc.assert(
    fc.property(flows, flows, (before, after) => {
      const known = partsOf(before);
      const made = trace(known, after);
      const base = withNewParts(known, made);
      const changes = changesBetween(base, made);
      const forth = merge(base, changes);
      const back = merge(forth.parts, reversed(changes));
      expect([flowOf(forth.parts), forth.clashing]).toEqual([after, []]);
      expect([flowOf(back.parts), back.clashing]).toEqual([before, []]);
    }),
    SEEDED,
  );
});

test("a patch turns the one flow into the other", () => {
  fc.assert(
    fc.property(
      flows,
      flows,
      (before, after) => void expect(patched(before, patchBetween(before, after))).toEqual(after),
    ),
    SEEDED,
  );
});

test("a case that is replaced by another at its index is not taken for it", () => {
  const path = ["steps", "size", "cases", "1"];
  const known = partsOf(routed);
  const keyAfter = (value) => addressOf(trace(known, withValue(routed, path, value)), path).key;
  expect(keyAfter({ when: "= tiny", next: "done" })).toBe(addressOf(known, path).key);
  expect(keyAfter({ when: "= tiny", next: "review" })).not.toBe(addressOf(known, path).key);
});

test("a rename is one difference, and says why it keeps timers from moving", () => {
  const renamed = renameField(
    renameStep(routed, "review", "check", true),
    ["steps", "check", "catch"],
    "late",
    "overdue",
  );
  const later = withValue(renamed, ["steps", "check", "catch", "overdue", "after"], "5d");
  const changes = differencesBetween(routed, later);
  expect(changes.map(({ kind, path, before, after }) => [kind, path.join("/"), before, after])).toEqual([
    ["renamed", "steps/check", "review", "check"],
    ["renamed", "steps/check/catch/overdue", "late", "overdue"],
    ["changed", "steps/check/catch/overdue/after", "1h", "5d"],
  ]);
  expect(describeRenames("retime", changes, later)).toEqual([expect.stringContaining("those of late do not move")]);
  expect(differencesBetween(later, routed)).toHaveLength(3);
});

test("a difference keeps its author when another renames or moves what it is in", () => {
  const edited = withValue(
    withValue(routed, ["steps", "review", "topic"], "b"),
    ["steps", "size", "cases", "0", "name"],
    "B",
  );
  const renamed = renameStep(edited, "review", "check", true);
  const moved = withValue(renamed, ["steps", "size", "cases"], renamed.steps.size.cases.toReversed());
  const edits = [routed, edited, renamed].map((flow, i) => ({
    ...patchBetween(flow, [edited, renamed, moved][i]),
    author: "bac"[i],
  }));
  const touches = touchesOf(routed, edits);
  expect(
    differencesBetween(routed, moved).map((change) => [placeOf(change.path), ...authorsOf(change, touches)]),
  ).toEqual([
    ["size › cases", "c"],
    ["size › case 2 › name", "b"],
    ["check", "a"],
    ["check › topic", "b"],
  ]);
});

test("a preview and a rollout are put into words that count the blocked apart", () => {
  expect(describeImpact("retime", { instances: 1302, later: 1204, earlier: 17, dueNow: 17, blocked: 2 })).toBe(
    "1,300 instances get the new times. 1,204 timers move later, 17 fire at once.",
  );
  expect(describeImpact("migrate", { instances: 3, later: 0, earlier: 0, dueNow: 0, blocked: 2 })).toBe(
    "1 instance moves to this version. No waiting timer moves.",
  );
  expect(describeProgress({ state: "done", total: 5, done: 5, blocked: 5 })).toBe("Ended: 0 up to date, 5 blocked");
});
