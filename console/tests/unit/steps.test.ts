import { expect, test } from "vitest";
import { causesAllowedOn } from "../../src/model/flow";
import { STEP_TYPES } from "../../src/steps/kinds";
import { DEFINITIONS } from "../../src/steps/schema";

test("each type that the engine has is in the registry, and has its form in a folder of its name", () => {
  expect(STEP_TYPES.toSorted()).toEqual(DEFINITIONS.step.properties.type.enum.toSorted());
  const folders = Object.keys(import.meta.glob("../../src/steps/*/fields.tsx")).map((file) => file.split("/").at(-2));
  expect(folders.toSorted()).toEqual(STEP_TYPES.toSorted());
});

test("a step is offered the catches that the schema allows", () => {
  expect(causesAllowedOn("task")).toEqual(["time", "event", "condition", "error", "failed"]);
  expect(causesAllowedOn("call")).toEqual(["time", "event", "condition", "error"]);
  expect(causesAllowedOn("set")).toEqual([]);
});
