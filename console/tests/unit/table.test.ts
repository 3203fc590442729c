import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { columnsOf } from "../../src/model/columns";
import { differencesBetween } from "../../src/model/differences";
import { parseJson, withValue } from "../../src/model/json";
import { flowOf } from "../../src/model/parts";
import { readCells, writeCells } from "../../src/model/spreadsheet";
import {
  addRule,
  cellText,
  cellValue,
  moveColumn,
  moveRule,
  removeColumn,
  renameColumn,
  withCells,
} from "../../src/model/table";
import { rig } from "./rig";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const table = {
  type: "decide",
  inputs: { amount: "= total", tier: "= tier" },
  rules: [
    { when: { amount: "> 1000", tier: '"gold"' }, then: { approver: "lead" } },
    { when: { amount: "> 1000" }, then: { approver: "director", days: 2 } },
  ],
  otherwise: { approver: "clerk" },
  priorities: [{ output: "approver", values: ["lead"] }],
};
const flow = { key: "k", steps: { t: table } };
const inTable = (command) => (before) => withValue(before, ["steps", "t"], command(before.steps.t));

test.each([
  [
    '> 5\t"gold"\r\n\t"a", "b"\r\n',
    [
      ["> 5", '"gold"'],
      ["", '"a", "b"'],
    ],
  ],
  ['"""gold"""\t"two\r\nlines"\t"a\tb"', [['"gold"', "two\nlines", "a\tb"]]],
  ['\uFEFF""\t5" disk\t"open\n', [['""', '5" disk', '"open']]],
  ["'= x\t'tis\t\n", [["= x", "'tis", ""]]],
])("the clipboard %j has the cells %j", (text, cells) => expect(readCells(text)).toEqual(cells));

test("no cell is copied as a formula, and each comes back as it was", () => {
  expect(writeCells([["= a", "+1", "-5", "-a", "@b", " =c", '"gold"']])).toBe(
    `'= a\t'+1\t-5\t'-a\t'@b\t' =c\t"""gold"""\n`,
  );
  const row = fc.array(fc.stringMatching(/^["'=\-\t\n a1]*$/), { minLength: 1 });
  fc.assert(
    fc.property(fc.array(row, { minLength: 1 }), (rows) => void expect(readCells(writeCells(rows))).toEqual(rows)),
    { seed: 1, numRuns: 500 },
  );
});

test("an output keeps its type through its text", () => {
  const values = parseJson(
    '["lead", "42", 42, 250.00, true, "true", "TRUE", null, "", " ", "= a", {"a": [1]}, "\\"q\\""]',
  );
  for (const value of values) expect(cellValue("then", cellText("then", value))).toEqual(value);
});

test("pasted cells add the rules that they need", () => {
  expect(
    withCells(table, 1, 0, [
      ["", "TRUE", "x"],
      ["< 5", "", "", "3", "Small"],
    ]).rules.slice(1),
  ).toEqual([
    { when: { tier: "true" }, then: { approver: "x", days: 2 } },
    { when: { amount: "< 5" }, then: { approver: null, days: 3 }, name: "Small" },
  ]);
});

test("an output is renamed and removed wherever it is named", () => {
  const approver = { side: "then", name: "approver" };
  expect(JSON.stringify(renameColumn(table, approver, "who"))).toBe(
    JSON.stringify(table).replaceAll("approver", "who"),
  );
  expect(JSON.stringify(removeColumn(table, approver))).not.toContain("approver");
});

test("the order of columns is saved, reaches others and is undone, but is no difference", async () => {
  const { server, a, b, sync } = rig(flow);
  const shown = (editor) => columnsOf(flowOf(editor.session.parts).steps.t);
  a.session.change(inTable((t) => moveColumn(t, { side: "when", name: "tier" }, -1)));
  await sync();
  expect(differencesBetween(flow, server.draft.flow)).toEqual([]);
  a.session.change(inTable((t) => moveColumn(t, { side: "then", name: "days" }, -1)));
  a.session.change(inTable((t) => renameColumn(t, { side: "when", name: "tier" }, "level")));
  await sync();
  expect(shown(b)).toEqual({ inputs: ["level", "amount"], outputs: ["days", "approver"] });
  for (let edits = 0; edits < 3; edits++) a.session.undo();
  await sync();
  expect(JSON.stringify(server.draft.flow.steps.t)).toBe(JSON.stringify(table));
});

test("a cell's edit follows its rule, and clashes only with one of the same cell", async () => {
  const { server, a, b, sync } = rig(flow);
  a.session.change(inTable((t) => addRule(moveRule(t, 1, 0), 0)));
  a.set("/steps/t/rules/1/then/days", 5);
  b.focus("/steps/t/rules/1/when/tier")('"silver"');
  b.focus("/steps/t/rules/1/then/days")(7);
  await sync();
  expect(server.draft.flow.steps.t.rules[1]).toEqual({
    when: { amount: "> 1000", tier: '"silver"' },
    then: { approver: "director", days: 5 },
  });
  expect(b.cards()).toEqual([[7, 5]]);
});
