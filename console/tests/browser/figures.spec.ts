import type { Page } from "@playwright/test";
import { button, dialog, expect, step, test } from "./fixtures";

const link = (page: Page, name: string | RegExp) => page.getByRole("link", { name });
const total = (page: Page) => page.locator(".pager > span");

test("each count opens the list that it counts", async ({ page, server }) => {
  await server.publishStep("counted", "{ type: external, retry: { attempts: 1 }, next: z }");
  await server.publishStep("counting", '{ type: call, flow: counted, forEach: "= [1, 2, 3, 4, 5, 6]", next: z }');
  const parent = await server.start("counting");
  const tasks = async () => (await server.call("GET", "/tasks?flow=counted")).items;
  await expect.poll(tasks).toHaveLength(6);
  const [done, held, paused, ...failing] = await tasks();
  await server.call("POST", `/tasks/${done.id}/complete`);
  await server.call("POST", `/instances/${paused.instanceId}/pause`);
  for (const [i, status] of [429, 503, 503].entries())
    await server.call("POST", `/tasks/${failing[i].id}/fail`, { message: `crm answered ${status}` });
  await server.call("POST", "/flows/counted/stop");
  await server.call("POST", `/tasks/${held.id}/complete`);

  async function opens(from: string, name: string | RegExp, listed: string) {
    await page.goto(from);
    await link(page, name).click();
    await expect(total(page)).toHaveText(listed);
  }
  await opens("/flows/counted", "5 Active or paused", "5 instances");
  await opens("/flows/counted", "at z 1", "1 instance");
  await expect(page.locator("tbody tr")).toContainText("Held");
  await opens(`/instance?id=${parent.id}`, "3 with an incident", "3 instances");
  await opens("/incidents?flow=counted", "HTTP status 503", "2 open incidents");

  await page.goto("/flows/counted");
  await button(page, "Start").click();
  await expect(dialog(page)).toContainText("1 instance is held now");
  await button(dialog(page), "Start the flow").click();
  await expect(link(page, "2 Completed")).toBeVisible();
  await step(page, "z").click();
  await expect(total(page)).toHaveText("2 instances");
});

test("a search applies all that its form shows, and asks again", async ({ page, server }) => {
  await server.publishStep("sought", "{ type: external, next: z }");
  const { id } = await server.start("sought", { businessKey: "one", variables: { zip: "1234" } });
  await page.goto("/instances?flow=sought");
  await expect(total(page)).toHaveText("1 instance");
  await server.start("sought");
  await button(page, "Search").click();
  await expect(total(page)).toHaveText("2 instances");

  await page.getByLabel("The value").fill("1234");
  await button(page, "Search").click();
  await expect(page.getByRole("alert")).toContainText("Name the variable");
  await page.getByLabel("Variable", { exact: true }).fill("zip");
  await button(page, "Search").click();
  await button(page, "Search for the text").click();
  await expect(total(page)).toHaveText("1 instance");

  await page.getByLabel("Business key or id").fill(id);
  await page.getByLabel("State").selectOption("Failed");
  await expect(link(page, "an instance with that id")).toBeVisible();

  await link(page, "Flows").click();
  await page.getByLabel("Find a flow").fill("no such flow");
  await page.getByText("No flow has that name").waitFor();
  await link(page, "Flows").click();
  await expect(page.getByLabel("Find a flow")).toHaveValue("");
});

test("pages lead both ways, a page that empties is left, and a task has its own version's name", async ({
  page,
  server,
}) => {
  await server.publishStep("paged", "{ type: external, name: Earlier name, next: z }");
  await Promise.all(Array.from({ length: 51 }, () => server.start("paged")));
  await server.publishStep("paged", "{ type: external, name: Later name, next: z }");
  await page.goto("/tasks?flow=paged");
  await button(page, "Next page").click();
  await expect(page.locator("tbody tr")).toHaveText([/Earlier name/]);
  await expect(button(page, "Previous page")).toBeEnabled();

  await button(page, "Complete…").click();
  await button(dialog(page), "Complete").click();
  await expect(total(page)).toHaveText("50 tasks");
  await expect(page.locator("tbody tr")).toHaveCount(50);
});

test("the end of a long history is shown, with where it failed", async ({ page, server }) => {
  const steps = {
    add: { type: "set", set: { n: "= n + 1" }, next: "work" },
    work: { type: "task", handler: "log", inline: true, next: "check" },
    check: { type: "choice", cases: [{ when: "= n < 300", next: "add" }], default: "over" },
    over: { type: "end", error: "too-many" },
  };
  await server.call("POST", "/flows", { key: "long", start: "add", steps });
  const { id } = await server.start("long", { variables: { n: 0 } });
  await page.goto(`/instance?id=${id}`);
  await expect(page.locator(".timeline li").first()).toContainText("too-many");
  await expect(step(page, "add")).toContainText("300 ×");
  await expect(step(page, "over")).toContainText("Failed");
});

test("an outage promises nothing, and its toast ends with it", async ({ page, server }) => {
  await server.publishStep("away", "{ type: external, next: z }");
  await page.goto(`/instance?id=${(await server.start("away")).id}`);
  await button(page, "Complete…").waitFor();
  await page.context().setOffline(true);
  await button(page, "Pause").click();
  await expect(page.locator(".toasts")).toContainText("cannot be reached");
  await expect(page.locator(".outage")).not.toContainText("saved");
  await page.context().setOffline(false);
  await expect(page.locator(".toasts")).toBeEmpty();
});
