import { expect, test } from "vitest";
import { converted, entryOf, read } from "../../src/builder/forms/valueModes";

test.each([
  ["5", "5h"],
  ["5d", "5d"],
  ["1h30m", "1h30m"],
  [" 2 weeks ", "2 weeks"],
  ["2 working days", "2 working days"],
  ["1,5", "1.5h"],
  ["1.", "1h"],
  ["1,000", undefined],
  ["1 000", undefined],
  ["1:30", undefined],
  ["-1", undefined],
])("the duration %j is saved as %j, or else not at all", (text, value) => {
  expect(read({ mode: "duration", text, unit: "hours" })).toEqual(value ? { value } : { error: expect.any(String) });
});

test.each(["note: Dear customer: please reply", "note: Order #5"])("the data %j is not saved in part", (text) => {
  expect(read({ mode: "data", text }).error).toContain("in quotes");
});

test("a duration keeps its meaning in the other modes and back", () => {
  const days = { mode: "duration", text: "5", unit: "days" };
  expect(converted(days, "expression")).toEqual({ mode: "expression", text: '"5d"' });
  expect(converted(converted(days, "text"), "duration")).toEqual(days);
});

test("working time is an amount of a unit of its own", () => {
  const entry = entryOf("1 working day", ["duration"]);
  expect(entry).toEqual({ mode: "duration", text: "1", unit: "working days" });
  expect(read({ ...entry, text: "3" })).toEqual({ value: "3 working days" });
});
