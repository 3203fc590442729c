import { button, dialog, expect, form, openBuilder, saved, test, textbox } from "./fixtures";
import { look } from "./look";

test("an operator sees what waits for a throttle, and changes and lifts it", async ({ page, server }) => {
  await page.goto(`${server.url}/throttles`);
  await button(page, "New throttle").click();
  await textbox(dialog(page), "Name").fill("bank");
  await dialog(page).getByLabel("Rate").fill("fast");
  await button(dialog(page), "Set it").click();
  await expect(dialog(page)).toContainText("is not a rate");
  await look(page, "throttle-limit");
  await dialog(page).getByLabel("Rate").fill("1/h");
  await button(dialog(page), "Set it").click();
  const bank = page.getByRole("region", { name: "bank" });
  await expect(bank).toContainText("Allows 1/h.");

  await server.call(
    "POST",
    "/flows",
    "key: payouts\npriority: = rank\nstart: a\n" +
      "steps: { a: { type: task, handler: log, throttle: bank, next: z }, z: { type: end } }",
  );
  await server.call("POST", "/flows/payouts/instances?wait=30s", {});
  for (const rank of [0, 0, 10]) await server.start("payouts", { variables: { rank } });
  await expect(bank).toContainText("At its limit");
  await expect(bank.locator('td[data-title="Priority"]')).toHaveText(["10", "0"]);
  await expect(bank.locator('td[data-title="Waiting"]')).toHaveText(["1", "2"]);
  await look(page, "throttles");

  await button(bank, "Change").click();
  await dialog(page).getByLabel("Rate").fill("2/h");
  await button(dialog(page), "Set it").click();
  await expect(bank.locator('td[data-title="Priority"]')).toHaveText(["0"]);

  await button(bank, "Lift…").click();
  await button(dialog(page), "Lift it").click();
  await expect(bank).toBeHidden();
});

test("the builder gives a step a throttle and a flow a priority", async ({ page, server }) => {
  await server.publishStep("ranked", "{ type: external, topic: jobs, next: z }");
  await openBuilder(page, "ranked");
  await textbox(form(page), "Priority").fill("rank + 1");
  await saved(page);
  await openBuilder(page, "ranked", "a");
  await form(page).getByLabel("Throttle").fill("crm");

  await expect
    .poll(() => server.draft("ranked"))
    .toMatchObject({ priority: "= rank + 1", steps: { a: { throttle: "crm" } } });
});
