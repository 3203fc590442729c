import { button, dialog, expect, form, openBuilder, step, test, textbox } from "./fixtures";

test("a 19-digit number and 250.00 are shown unchanged, and stay so when variables are edited", async ({
  page,
  server,
}) => {
  await server.publishExample("abandoned-conversation", "digits");
  const { id } = await server.start(
    "digits",
    '{"variables": {"account": 9007199254740993123, "price": 250.00, "order": {"total": 1.10, "n": 1}}}',
  );
  await page.goto(`/instance?id=${id}`);
  await button(page, "Edit order").click();
  await textbox(dialog(page), "Value").getByText("1", { exact: true }).dblclick();
  await page.keyboard.type("2");
  await button(dialog(page), "Save").click();
  await expect(page.getByRole("region", { name: "Variables" }).getByRole("listitem")).toHaveText([
    "account9007199254740993123",
    /"total": 1\.10,\s+"n": 2/,
    "price250.00",
  ]);
  expect(await server.text("GET", `/instances/${id}`)).toContain(
    '{"account":9007199254740993123,"order":{"total":1.10,"n":2},"price":250.00}',
  );

  await page.goto("/instances");
  await page.getByLabel("Variable", { exact: true }).fill("account");
  await page.getByLabel("The value").fill("9007199254740993123");
  await button(page, "Search").click();
  await expect(page.getByRole("row")).toHaveText([/Instance/, new RegExp(id)]);
  await page.getByLabel("The value").fill("9007199254740993124");
  await button(page, "Search").click();
  await expect(page.getByText("No instance matches")).toBeVisible();
});

test("an instance is started, paused, resumed, has its timer moved and is cancelled", async ({ page, server }) => {
  await server.publishExample("abandoned-conversation", "operated");
  await page.goto("/flows/operated");
  await button(page, "New instance").click();
  await textbox(dialog(page), "Name").fill("limit");
  await dialog(page).getByLabel("Kind").selectOption("Number");
  await textbox(dialog(page), "Value").fill("1,250");
  await button(dialog(page), "Start it").click();
  await expect(dialog(page)).toContainText("limit must be a number");
  await textbox(dialog(page), "Value").fill("1250.50");
  await button(dialog(page), "Start it").click();
  await expect(page.getByRole("region", { name: "Variables" })).toContainText("limit1250.50");

  await button(page, "Pause").click();
  await expect(page.getByRole("region", { name: "Waiting" })).toContainText("The instance is paused.");
  await button(page, "Resume").click();
  await button(page.getByRole("group", { name: "Timer abandoned" }), "Move").click();
  await button(dialog(page), "Set it to now").click();
  await button(dialog(page), "Move it").click();
  await expect(step(page, "close")).toContainText("Waiting");
  await button(page, "Cancel").click();
  await button(dialog(page), "Cancel the instance").click();
  await expect(page.locator(".flow-head")).toContainText("Cancelled");
  await expect(page.getByRole("region", { name: "Timeline" })).toContainText("by: editor-a");
});

test("a task is claimed and completed, and incidents are retried by their cause", async ({ page, server }) => {
  const approve = { type: "external", name: "Approve the customer", input: { customer: "= customer" }, next: "decide" };
  const decide = { type: "choice", cases: [{ when: "= approved", next: "over" }], default: "over" };
  await server.call("POST", "/flows", {
    key: "people",
    start: "approve",
    steps: { approve, decide, over: { type: "end" } },
  });
  const ids = [];
  for (const customer of ["c-1", "c-2", "c-3"])
    ids.push((await server.start("people", { variables: { customer } })).id);
  await expect.poll(async () => (await server.call("GET", "/tasks?flow=people")).items.length).toBe(3);
  await page.goto("/tasks?flow=people");
  await button(page.getByRole("row", { name: "c-1" }), "Claim").click();
  await button(page, "Mine").click();
  await expect(page.getByRole("row")).toHaveText([/Task/, /Approve the customer.*c-1.*editor-a/]);
  await button(page, "Complete…").click();
  await textbox(dialog(page), "Name").fill("approved");
  await dialog(page).getByLabel("Kind").selectOption("Yes");
  await button(dialog(page), "Complete").click();
  await expect(page.getByText("You have claimed no tasks")).toBeVisible();

  for (const task of (await server.call("GET", "/tasks?flow=people")).items) {
    await server.call("POST", `/tasks/${task.id}/complete`, { variables: { approved: "yes" } });
  }
  await page.goto("/incidents?flow=people");
  await expect(page.getByRole("row")).toHaveText([/Cause/, /at decide2/]);
  for (const id of ids.slice(1)) await server.call("PATCH", `/instances/${id}/variables`, { set: { approved: true } });
  await button(page, "Retry").click();
  await button(dialog(page), "Retry").click();
  await expect(page.getByText("2 incidents retried.")).toBeVisible();
  await expect(page.getByText("No open incidents")).toBeVisible();
  await expect.poll(async () => (await server.call("GET", "/flows/people/metrics")).completed).toBe(3);
});

test("users' text stays text, whatever it looks like", async ({ page, server }) => {
  const markup = '<img src=x onerror="document.title=1"> 50%25 /?#&';
  const steps = `{"constructor": {"type": "external", "name": ${JSON.stringify(markup)}, "next": "__proto__"}, "__proto__": {"type": "end"}}`;
  await server.call(
    "POST",
    "/flows",
    `{"key": "größe", "name": ${JSON.stringify(markup)}, "start": "constructor", "steps": ${steps}}`,
  );
  await server.start("größe", { id: markup, variables: { [markup]: markup } });

  await page.goto("/instances?flow=größe");
  await page.getByRole("link", { name: markup }).click();
  await page.reload();
  await expect(page.getByRole("heading", { name: markup })).toBeVisible();
  await expect(page.getByRole("region", { name: "Variables" })).toContainText(markup);
  await expect(step(page, "constructor")).toContainText(markup);
  await expect(page.locator("main img")).toHaveCount(0);

  await openBuilder(page, "größe", "__proto__");
  await textbox(form(page), "Title").fill(markup);
  await expect.poll(() => server.text("GET", "/flows/größe/draft")).toContain('"__proto__":{"type":"end","name":"<img');
  await expect(page.locator("main img")).toHaveCount(0);
});
