import fc from "fast-check";
import { expect, test } from "vitest";
import { overlap } from "../../src/diagram/boxes";
import { laneFor } from "../../src/diagram/lanes";
import { layoutOf, positionsIn, withRoomFor } from "../../src/diagram/layout";
import { pasteSteps, copySteps } from "../../src/model/clipboard";
import { removeSteps, renameStep } from "../../src/model/commands";
import { freeName } from "../../src/model/flow";
import { Digits, equal, parseJson, pathOf, pointerOf } from "../../src/model/json";
import { hasComment, markPaths, parseYaml, writeYaml } from "../../src/model/yaml";

const SEEDED = { seed: 1, numRuns: 300 };

const forked = {
  start: "fork",
  steps: {
    fork: { type: "fork", branches: ["a", "join"], join: "join" },
    a: { type: "choice", cases: [{ when: true, next: "join" }], default: "join", formerly: ["z"] },
    join: { type: "join", next: "fork" },
  },
};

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

test("a field named << is written so that it is no merge", () => {
  const value = { set: { "<<": "<<", inner: { "<<": { a: 1 } } } };
  expect(writeYaml(value)).toContain('"<<": "<<"');
  expect(parseYaml(writeYaml(value)).value).toEqual(value);
});

test("a comment is told from a # that is text", () => {
  expect(["a: order #5", "# a\nb: 1", "a: 'order #5'", "a: x#y", "a: |\n  # b"].map(hasComment)).toEqual([
    true,
    true,
    false,
    false,
    false,
  ]);
});

test("pasted steps hide no others, and keep their distances", () => {
  const placed = { ...forked, layout: { fork: { x: 0, y: 0 }, a: { x: 0, y: 100 }, join: { x: 300, y: 100 } } };
  const { flow, ids } = pasteSteps(placed, copySteps(placed, ["fork", "a"], positionsIn(layoutOf(placed))));
  const roomy = withRoomFor(flow, ids, layoutOf(placed));
  const boxes = layoutOf(roomy);
  expect(boxes.filter((box) => boxes.some((other) => other !== box && overlap(box, other)))).toEqual([]);
  expect(roomy.layout["a-2"]).toEqual({ x: roomy.layout["fork-2"].x, y: 100 });
});

test("added variables are numbered in a row", () => {
  expect(freeName("variable", ["variable", "variable2"])).toBe("variable3");
});

test("a line that would pass behind a card takes the nearest free lane", () => {
  const card = { x: -100, y: 100, width: 300, height: 50 };
  expect(laneFor({ x: 0, y: 0 }, { x: 0, y: 250 }, [card])).toBe(-116);
  expect(laneFor({ x: -200, y: 0 }, { x: 50, y: 250 }, [card])).toBe(-200);
  expect(laneFor({ x: 0, y: 0 }, { x: 0, y: 100 }, [card])).toBeUndefined();
});
