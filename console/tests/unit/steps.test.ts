import { expect, test } from "vitest";
import { addCatch } from "../../src/model/commands";
import { causesAllowedOn } from "../../src/model/flow";
import { STEP_TYPES } from "../../src/steps/kinds";
import { DEFINITIONS } from "../../src/steps/schema";

test("each type that the engine has is in the registry, and has its form in a folder of its name", () => {
  expect(STEP_TYPES.toSorted()).toEqual(DEFINITIONS.step.properties.type.enum.toSorted());
  const folders = Object.keys(import.meta.glob("../../src/steps/*/fields.tsx")).map((file) => file.split("/").at(-2));
  expect(folders.toSorted()).toEqual(STEP_TYPES.toSorted());
});

test("a step is offered the catches that the schema allows", () => {
  expect(causesAllowedOn("task")).toEqual(["time", "error", "failed"]);
  expect(causesAllowedOn("call")).toEqual(["time", "event", "error"]);
  expect(causesAllowedOn("set")).toEqual([]);
});

test("a new catch of a time interrupts only a step that allows a deadline", () => {
  const added = (type) => addCatch({ steps: { a: { type } } }, "a", "time").steps.a.catch.timeout;
  expect(added("http")).toEqual({ after: "1h", interrupt: false });
  expect(added("receive")).toEqual({ after: "1h" });
});
