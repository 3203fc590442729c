import { button, dialog, expect, test, textbox } from "./fixtures";

const FORK = `
key: fork
start: split
steps:
  split: { type: fork, branches: [first, second, third], join: meet }
  first: { type: external, next: meet }
  second: { type: external, name: The second, next: meet }
  third: { type: external, next: meet }
  meet: { type: join, next: done }
  done: { type: end }`;

test("a dialog stays with the task that it was opened for", async ({ page, server }) => {
  await server.call("POST", "/flows", FORK);
  const { id } = await server.start("fork");
  const open = async (): Promise<{ id: string; step: string }[]> =>
    (await server.call("GET", `/tasks?instance=${id}`)).items;
  const complete = async (step: string) =>
    server.call("POST", `/tasks/${(await open()).find((task) => task.step === step)?.id}/complete`);
  const at = (step: string) => page.getByRole("group", { name: `At ${step}` });
  await page.goto(`/instance?id=${id}`);

  await button(at("second"), "Complete…").click();
  await complete("first");
  await expect(page.locator('[aria-label="At first"]')).toHaveCount(0);
  await expect(dialog(page)).toContainText("The second");
  await button(dialog(page), "Complete").click();
  await expect(at("second")).toBeHidden();
  expect((await open()).map(({ step }) => step)).toEqual(["third"]);

  await button(at("third"), "Complete…").click();
  await textbox(dialog(page), "Name").fill("typed");
  await complete("third");
  await expect(dialog(page)).toContainText("This task is no longer waiting");
  await expect(textbox(dialog(page), "Name")).toHaveValue("typed");
});

test("a variable that has changed meanwhile is not overwritten, and waits can follow a change", async ({
  page,
  server,
}) => {
  await server.publishStep("seen", '{ type: external, input: "= order.total", next: z }');
  const { id, waits } = await server.start("seen", { variables: { order: { total: 1, paid: false } } });
  await page.goto(`/instance?id=${id}`);
  await button(page, "Edit order").click();
  await textbox(dialog(page), "Value").fill('{"total": 2, "paid": false}');
  await server.call("PATCH", `/instances/${id}/variables`, { set: { order: { total: 1, paid: true } } });
  await button(dialog(page), "Save").click();
  await expect(dialog(page)).toContainText('"paid": true');

  await button(dialog(page), "Edit that instead").click();
  await textbox(dialog(page), "Value").getByText("1", { exact: true }).dblclick();
  await page.keyboard.type("2");
  await dialog(page).getByLabel("Apply it to the waiting steps too").check();
  await button(dialog(page), "Save").click();
  await expect(dialog(page)).toBeHidden();
  expect((await server.call("GET", `/instances/${id}`)).variables).toEqual({ order: { total: 2, paid: true } });
  expect((await server.call("GET", `/tasks/${waits[0].taskId}`)).input).toBe(2);
});

test("a double click acts once, and the focus stays in the list", async ({ page, server }) => {
  await server.publishStep("clicks", "{ type: external, next: z }");
  const { id } = await server.start("clicks");
  await server.start("clicks");
  await page.goto("/tasks?flow=clicks");
  const rows = page.locator("tbody tr");

  await button(rows.first(), "Claim").hover();
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await expect(button(rows.first(), "Unclaim")).toBeFocused();
  }
  await button(rows.first(), "Complete…").click();
  await button(dialog(page), "Complete").dblclick();
  await expect(rows).toHaveCount(1);
  await expect(rows).toBeFocused();
  expect(await server.text("GET", `/instances/${id}/history`)).not.toContain("task.unclaimed");
});

test("a timer in the hour that comes twice stays where it is, and an event needs one of several keys", async ({
  browser,
  server,
}) => {
  const late = '{ late: { at: "2127-11-02T06:30:00Z", next: z } }';
  await server.publishStep("zoned", `{ type: receive, event: came, key: "= keys", next: z, catch: ${late} }`);
  const { id } = await server.start("zoned", { variables: { keys: Array.from({ length: 30 }, (_, i) => `k${i}`) } });
  const page = await browser.newPage({ timezoneId: "America/New_York", locale: "en-US" });
  await page.goto(`${server.url}/instance?id=${id}`);
  await expect(page.getByRole("group", { name: "Timer late" })).toContainText(/1:30:00\sAM EST/);
  await expect(page.getByText("Showing 20 of 30 awaited events")).toBeVisible();

  await button(page, "Move").click();
  await button(dialog(page), "Move it").click();
  await expect(dialog(page)).toBeHidden();
  expect((await server.call("GET", `/instances/${id}`)).waits[0].timers[0].dueAt).toBe("2127-11-02T06:30:00.000Z");
  await button(page, "Move").click();
  await dialog(page).getByLabel("Due").fill("21270-11-02T01:30");
  await button(dialog(page), "Move it").click();
  await expect(dialog(page)).toContainText("four digits");
  await button(dialog(page), "Back").click();

  await button(page, "Send an event").click();
  await button(dialog(page), "Send").click();
  await expect(dialog(page)).toContainText("Say which this event is for");
  await dialog(page).getByLabel(/^Key/).fill("unknown");
  await button(dialog(page), "Send").click();
  await button(page.getByRole("region", { name: "Kept events" }), "Withdraw").click();
  await button(dialog(page), "Withdraw it").click();
  await expect(page.getByRole("region", { name: "Timeline" })).toContainText("Event withdrawn");
  await page.close();
});
