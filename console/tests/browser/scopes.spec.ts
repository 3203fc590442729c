import type { Locator, Page } from "@playwright/test";
import { button, dialog, expect, form, openBuilder, saved, step, test, textbox } from "./fixtures";
import { look } from "./look";

const ORDER = `
start: fulfil
calendar: { hours: "09:00-17:00" }
steps:
  fulfil:
    type: scope
    name: Fulfil the order
    start: reserve
    with: { tries: 1 }
    steps:
      reserve: { type: task, handler: log, undo: release, next: charge }
      release: { type: task, handler: log }
      charge: { type: external, topic: charge, undo: refund, next: parcels }
      refund: { type: external, topic: refund }
      parcels:
        type: scope
        forEach: [books, lamp]
        start: pack
        steps:
          pack: { type: external, next: packed }
          packed: { type: end }
        next: shipped
      shipped: { type: end }
    next: done
    catch:
      withdrawn: { event: order.cancelled, next: take-back }
      late: { after: 2 working days, next: take-back }
  take-back: { type: undo, of: fulfil, next: done }
  done: { type: end }
`;

const handle = (page: Page, id: string, way: string) => step(page, id).locator(`[data-handleid="${way}"]`);
const head = (page: Page, id: string) => step(page, id).locator(".card-head");

async function middleOf(locator: Locator) {
  // This waits until it stands still.
  await locator.scrollIntoViewIfNeeded();
  const { x, y, width, height } = (await locator.boundingBox())!;
  return { x: x + width / 2, y: y + height / 2 };
}

async function drag(page: Page, from: Locator, to: { x: number; y: number }) {
  await from.hover();
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 8 });
  await page.mouse.up();
}

test("steps are put into a scope and taken out, by mouse and by keyboard, while another edits them", async ({
  page,
  openAs,
  server,
}) => {
  const steps = {
    charge: { type: "external", topic: "charge", next: "done" },
    refund: { type: "external", topic: "refund" },
    done: { type: "end" },
  };
  const layout = { charge: { x: 0, y: 0 }, refund: { x: 360, y: 0 }, done: { x: 0, y: 104 } };
  await server.call("PATCH", "/flows/framed/draft", {
    baseRevision: 0,
    set: { "/start": "charge", "/steps": steps, "/layout": layout },
  });
  const other = await openAs("editor-b");
  await openBuilder(other, "framed", "refund");
  await openBuilder(page, "framed", "charge");
  await page.keyboard.press("Control+g");
  await button(form(page), "On a condition").click();
  await textbox(form(page), "When").fill("withdrawn");
  await button(page, "Fit View").click();

  await other.context().setOffline(true);
  await textbox(form(other), "Topic").fill("repay");
  const floor = await middleOf(step(page, "end"));
  await drag(page, head(page, "refund"), { x: floor.x + 60, y: floor.y + 10 });
  await expect(form(page).getByLabel("In the scope")).toHaveValue("scope");
  await saved(page);
  await other.context().setOffline(false);
  await expect(step(page, "refund")).toContainText("repay");

  await button(page, "Tidy up").click();
  await step(page, "charge").press("Enter");
  await drag(page, handle(page, "charge", "undo"), await middleOf(step(page, "refund")));
  await expect(form(page).getByLabel("Undone by")).toHaveValue("refund");
  await drag(page, handle(page, "charge", "next"), await middleOf(step(page, "done")));
  await expect(page.getByText("A line cannot cross a frame")).toBeVisible();
  await drag(page, handle(page, "scope", "catch:on-condition"), await middleOf(step(page, "end")));
  await saved(page);
  expect(await server.call("GET", "/flows/framed/draft")).toMatchObject({
    problems: [],
    flow: {
      start: "scope",
      steps: {
        scope: {
          start: "charge",
          next: "done",
          catch: { "on-condition": { when: "= withdrawn", next: "end" } },
          steps: { charge: { undo: "refund", next: "end" }, refund: { topic: "repay" } },
        },
      },
    },
  });

  await step(page, "refund").press("Enter");
  await form(page).getByLabel("In the scope").selectOption("");
  await expect(step(page, "charge")).toContainText("problem");
  await button(page, "Fold scope").press("Enter");
  await expect(step(page, "charge")).toBeHidden();
  await expect(step(page, "scope")).toContainText("1 inside");
  await button(page, "Undo").click();
  await expect(step(page, "refund")).toBeHidden();
  await button(page, "Unfold scope").click();

  const { x, y } = await middleOf(head(page, "scope"));
  const before = (await server.draft("framed")).layout.charge.x;
  await drag(page, head(page, "scope"), { x: x - 80, y });
  await expect.poll(async () => (await server.draft("framed")).layout.charge.x).toBeLessThan(before - 40);
  await drag(page, head(page, "end"), { x: x + 330, y: (await middleOf(step(page, "done"))).y });
  await expect.poll(async () => Object.keys((await server.draft("framed")).steps)).toContain("end");
});

test("an instance shows its scopes, and what its cancellation undoes and waits for", async ({ page, server }) => {
  await server.call("POST", "/flows", `key: ordered${ORDER}`);
  await openBuilder(page, "ordered", "fulfil");
  await expect(form(page).getByLabel("Unit of After")).toHaveValue("working days");
  await look(page, "builder-scopes");

  const fetched = async (topic: string) => {
    const { items } = await server.call("POST", "/tasks/fetch", { topics: [topic], worker: "w", wait: "10s" });
    return () => server.call("POST", `/tasks/${items[0].id}/complete`, { token: items[0].token });
  };
  const packing = await server.start("ordered");
  await (
    await fetched("charge")
  )();
  await page.goto(`/instance?id=${packing.id}`);
  const waiting = page.getByRole("region", { name: "Waiting" });
  await expect(waiting.getByRole("group", { name: "At fulfil" })).toContainText(
    /tries1.*late.*Item 2 of parcels.*"lamp"/,
  );
  await expect(step(page, "parcels")).toContainText("0 of 2");
  await look(page, "instance-scopes");

  await button(page, "Send an event").click();
  await dialog(page).getByLabel("Broadcast it").check();
  await button(dialog(page), "Broadcast").click();
  await expect(waiting).toContainText("Undoing charge");
  await (
    await fetched("refund")
  )();

  const { id } = await server.start("ordered");
  const charge = await fetched("charge");
  await page.goto(`/instance?id=${id}`);
  const undo = page.getByRole("region", { name: "Undo" });
  await expect(undo).toContainText("reserve Can be undone");
  await button(page, "Cancel").click();
  await button(dialog(page), "Cancel and undo").click();
  await expect(undo).toContainText(/charge Answer awaited.*reserve To be undone/);

  await expect(charge()).rejects.toThrow("not-found");
  await (
    await fetched("refund")
  )();
  await expect(undo).toContainText("charge Undonereserve Undone");
  await expect(page.getByRole("region", { name: "Cancelled" })).toContainText("undone first");
  await expect(step(page, "charge")).toContainText("Undone");
  // An event that has no words is shown by its type.
  await expect(page.locator(".timeline strong", { hasText: /\w\.\w/ })).toHaveCount(0);
});

test("a decision table is typed, pasted, rearranged and copied, and shows a warning on its rule", async ({
  page,
  server,
}) => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await server.call("PATCH", "/flows/tabled/draft", { baseRevision: 0, set: { "/key": "tabled" } });
  await openBuilder(page, "tabled");
  for (const part of ["Decision table", "End"]) await button(page, part).click();
  await step(page, "decide").press("Enter");
  const table = page.getByRole("region", { name: "Decision table" });
  await button(table, "Input").click();
  for (const [from, to] of [
    ["input", "amount"],
    ["input2", "tier"],
  ]) {
    await textbox(table, `Name of the input ${from}`).fill(to);
    await page.keyboard.press("Enter");
    await textbox(table, `Value of ${to}`).fill(`= order.${to}`);
  }

  await table.locator("tbody td").first().click();
  const paste = async (text: string) => {
    await page.evaluate((cells) => navigator.clipboard.writeText(cells), text);
    await page.keyboard.press("Control+v");
  };
  await paste("1\t2\t3\t4\t5\r\n");
  await expect(page.getByText("Nothing was pasted")).toBeVisible();
  await paste('amount\ttier\toutput\r\n> 1000\t\tdirector\r\n> 1000\t"gold"\t= boss\r\n');
  await expect(table.getByRole("row").nth(4)).toContainText(/never/);
  await textbox(table, "Otherwise, output").fill("clerk");
  await look(page, "builder-table");

  await table.locator("tbody td").first().click();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.type("> 500");
  await button(table, "Move the rule up").click();
  await button(table, "Move the column right").click();
  await expect(table).not.toContainText(/never/);
  await button(table, "Select all").click();
  await page.keyboard.press("Control+c");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(
    'tier\tamount\toutput\tName\n"""gold"""\t> 500\t\'= boss\t\n\t> 1000\tdirector\t\n',
  );
  await saved(page);
  const { inputs, rules, otherwise } = (await server.draft("tabled")).steps.decide;
  expect([Object.keys(inputs), otherwise]).toEqual([["tier", "amount"], { output: "clerk" }]);
  expect(rules).toEqual([
    { when: { amount: "> 500", tier: '"gold"' }, then: { output: "= boss" } },
    { when: { amount: "> 1000" }, then: { output: "director" } },
  ]);
});
