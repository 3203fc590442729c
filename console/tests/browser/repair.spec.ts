import { button, dialog, expect, test } from "./fixtures";
import { look } from "./look";

const claims = (key: string) => `
key: ${key}
index: [amount]
start: route
steps:
  route: { type: choice, cases: [{ when: = amount > 100, next: reject }], default: approve }
  reject: { type: timer, after: 1d, next: rejected }
  approve: { type: external, next: paid }
  rejected: { type: end }
  paid: { type: end }
`;

test("a search's result is moved as a batch, after a preview", async ({ page, server }) => {
  await server.call("POST", "/flows", claims("claims"));
  for (const amount of [50, 80, 150, 200, 250, 900])
    await server.start("claims", { businessKey: `claim-${amount}`, variables: { amount, rule: "old" } });

  await page.goto("/instances?flow=claims&variable=rule&value=old");
  await expect(page.getByText("reads the instances one by one")).toBeVisible();
  await page.getByLabel("Variable", { exact: true }).fill("amount");
  await page.getByLabel("Test").selectOption("<");
  await page.getByLabel("The value").fill("500");
  await page.getByLabel("At step").fill("reject");
  await button(page, "Search").click();
  await expect(page.getByText("3 instances")).toBeVisible();
  await expect(page.getByText("reads the instances one by one")).toBeHidden();

  await button(page, "Act on all that match…").click();
  await dialog(page).locator('.react-flow__node[data-id="approve"]').click();
  await button(dialog(page), "Preview").click();
  await expect(dialog(page).getByRole("status")).toHaveText("3 of 3 instances would be moved.");
  await look(page, "batch");
  await button(dialog(page), "Move 3 instances").click();
  await expect(dialog(page).getByRole("status")).toHaveText("3 of 3 instances moved.");
  await button(dialog(page), "Done").click();
  await expect(page.getByText("No instance matches")).toBeVisible();

  await server.call("POST", "/batches", { instances: { flow: "claims" }, do: "skip", step: "reject" });
  await page.getByRole("link", { name: "Batches" }).click();
  await expect(page.getByRole("row").filter({ hasText: "1 of 6 instances sent on." })).toContainText(
    "5 instances were left alone",
  );
  await expect(page.getByRole("row").filter({ hasText: "3 of 3 instances moved." })).toContainText("editor-a");
  await look(page, "batches");
});

test("an instance is moved on its diagram, skipped and restarted, and its flow is deleted", async ({
  page,
  server,
}) => {
  await server.call("POST", "/flows", claims("mistake"));
  const { id } = await server.start("mistake", { businessKey: "claim-1", variables: { amount: 150 } });
  await page.goto(`/instance?id=${id}`);

  await button(page, "Move to…").click();
  await dialog(page).locator('.react-flow__node[data-id="approve"]').click();
  await look(page, "move");
  await button(dialog(page), "Move it").click();
  await expect(page.getByRole("group", { name: "At approve" })).toBeVisible();
  await expect(page.getByRole("listitem").filter({ hasText: "Moved by hand from" })).toContainText("by: editor-a");
  await look(page, "moved");

  await button(page, "Skip…").click();
  await button(dialog(page), "Skip it").click();
  await button(page, "Restart…").click();
  await dialog(page).getByRole("combobox").selectOption("approve");
  await button(dialog(page), "Restart it").click();
  await expect(page.getByRole("group", { name: "At approve" })).toBeVisible();
  await expect(page.getByRole("region", { name: "Details" })).toContainText(`Restart of${id}`);

  await page.goto("/flows/mistake/versions");
  await button(page, "Delete the flow…").click();
  await expect(dialog(page)).toContainText("erases 2 instances");
  await dialog(page).getByRole("textbox").fill("mistake");
  await button(dialog(page), "Delete the flow").click();
  await expect(page).toHaveURL(/\/$/);
  await expect(server.call("GET", "/flows/mistake")).rejects.toThrow("There is no flow");
});
