import { afterEach, expect, test, vi } from "vitest";
import { filtersOf, problemOf, searchOf } from "../../src/instances/search";
import { undoingsOf } from "../../src/instances/undoings";
import { tokenIn } from "../../src/shell/token";
import { plainly } from "../../src/ui/format";
import { instantsOf, localTime } from "../../src/ui/localTime";
import { order } from "./flows";

afterEach(() => void vi.unstubAllEnvs());

test.each([
  ["America/New_York", "2027-11-07T01:30:00", ["2027-11-07T05:30:00.000Z", "2027-11-07T06:30:00.000Z"]],
  ["America/New_York", "2027-03-14T02:30:00", []],
  ["Australia/Lord_Howe", "2027-04-04T01:45:00", ["2027-04-03T14:45:00.000Z", "2027-04-03T15:15:00.000Z"]],
  ["Asia/Kolkata", "2027-01-01T00:00:00", ["2026-12-31T18:30:00.000Z"]],
  ["UTC", "20270-01-01T00:00:00", []],
])("in %s the clocks show %s at %j", (zone, local, expected) => {
  vi.stubEnv("TZ", zone);
  expect(instantsOf(local).map((instant) => new Date(instant).toJSON())).toEqual(expected);
  for (const instant of instantsOf(local)) expect(localTime(instant)).toBe(local);
});

test.each([
  ["An incident is open: java.lang.IllegalStateException: No stock", "An incident is open: No stock"],
  ["The request failed: java.net.ConnectException", "The request failed: connect error"],
  ["org.example.Mailer$SendException: java.io.IOException: Broken pipe", "Broken pipe"],
  ["SocketTimeoutException", "socket timeout error"],
  ["Nothing catches the error PaymentError: declined", "Nothing catches the error PaymentError: declined"],
])("the message %s is shown plainly", (message, shown) => {
  expect(plainly(message)).toBe(shown);
});

test.each(['"sluice_a-1"', " “sluice_a-1” ", "Authorization: Bearer sluice_a-1", "export SLUICE_TOKEN='sluice_a-1'"])(
  "the token is found in %s",
  (pasted) => expect(tokenIn(pasted)).toBe("sluice_a-1"),
);

test("text that is no token is refused with the reason", () => {
  expect(() => tokenIn("sluice_a 1")).toThrow("letters, digits");
});

test("no filter of a search is passed over", () => {
  const filters = (given: Record<string, string>) => filtersOf((name) => given[name]);
  expect(problemOf(filters({ value: "1" }))).toContain("Name the variable");
  expect(problemOf(filters({ variable: "zip" }))).toContain("Give the value");
  expect(problemOf(filters({ since: "20270-01-01" }))).toContain("four digits");
  expect(searchOf(filters({ state: "live", variable: " zip ", value: '"42"', held: "true" }))).toEqual({
    live: true,
    variables: { zip: "42" },
    held: true,
  });
});

test("an instance's history says what is undone, what is still to be, and what is awaited", () => {
  const entry = (type, step, idempotencyKey, inDoubt = false) => ({ type, step, data: { idempotencyKey, inDoubt } });
  const history = [
    entry("step.undoable", "reserve", "r1"),
    entry("step.undoable", "reserve", "r2"),
    entry("step.undoable", "ship", "s"),
    entry("undo.awaiting", "charge", "c"),
  ];
  const standing = (waits) => undoingsOf(order, history, waits).map((each) => Object.values(each).join(" "));
  const undoing = [{ type: "undo", step: "take-back", undoing: null }];
  expect(standing([])).toEqual(["charge awaited 1 0", "ship kept 1 0", "reserve kept 2 0"]);
  expect(standing(undoing)).toEqual(["charge awaited 1 0", "reserve due 2 0", "ship kept 1 0"]);
  history.push(entry("step.undone", "charge", "c", true), entry("undo.started", "reserve", "r2"));
  history.push(entry("undo.awaiting", "ship", "declined"), entry("attempt.late", "ship", undefined));
  undoing.push({ type: "undo", step: "take-back", undoing: "reserve" });
  expect(standing(undoing)).toEqual(["reserve undoing 1 0", "reserve due 1 0", "ship kept 1 0", "charge undone 1 1"]);
});
