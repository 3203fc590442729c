import { button, dialog, expect, test } from "./fixtures";
import { look } from "./look";

// Only an application's transaction can make one, so the server's own tests have the real thing.
test("failed requests are shown with the reason, retried and discarded", async ({ page }) => {
  const at = "2027-01-04T09:00:00.000Z";
  const common = { flow: "order", data: {}, by: null, madeAt: at, failedAt: at };
  let items = [
    { ...common, id: "1", kind: "start", instanceId: "<b>o-1", subject: "k", failure: "The business key is taken" },
    { ...common, id: "2", kind: "completion", instanceId: "o-2", subject: "x1", failure: "There is no task" },
  ];
  const changes: string[] = [];
  await page.route(/\/api\/v1\/failed-requests/, (route) => {
    const [id, action] = new URL(route.request().url()).pathname.split("/").slice(4);
    if (id === undefined) return route.fulfill({ json: { items, next: null } });
    changes.push(`${action ?? route.request().method()} ${id}`);
    items = items.filter((item) => item.id !== id);
    return route.fulfill({ json: { id } });
  });

  await page.goto("/connectors");
  const start = page.getByRole("row", { name: "Start <b>o-1 in order" });
  await expect(start).toContainText("The business key is taken");
  await look(page, "failed-requests");
  await button(start, "Retry").click();
  await expect(start).toBeHidden();
  await button(page, "Discard…").click();
  await button(dialog(page), "Discard it").click();
  await expect(page.getByText("No request has failed")).toBeVisible();
  expect(changes).toEqual(["retry 1", "DELETE 2"]);
});
