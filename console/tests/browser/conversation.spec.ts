import type { Locator, Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { abandoned, button, dialog, expect, form, openBuilder, saved, step, test, textbox } from "./fixtures";
import { ROOT } from "./server";

const HOUR = 3_600_000;

async function drop(page: Page, part: string, onto: Locator, targetPosition?: { x: number; y: number }) {
  await button(page.getByRole("region", { name: "Palette" }), part).dragTo(onto, { targetPosition });
}

async function addStep(page: Page, part: string, id: string, x: number, y: number) {
  await drop(page, part, page.locator(".react-flow__pane"), { x, y });
  await rename(textbox(form(page), "Step id"), id);
  await expect(step(page, id)).toBeVisible();
}

async function rename(field: Locator, to: string) {
  await field.fill(to);
  await field.press("Enter");
}

async function connect(page: Page, from: string, outlet: string, to: string) {
  await step(page, from).locator(`[data-handleid="${outlet}"]`).hover();
  await page.mouse.down();
  const box = (await step(page, to).boundingBox())!;
  await page.mouse.move(box.x + box.width / 3, box.y + box.height / 2, { steps: 4 });
  await page.mouse.up();
}

async function dueTime(page: Page) {
  return Date.parse(
    (await page.getByRole("group", { name: "Timer abandoned" }).locator("time").getAttribute("datetime"))!,
  );
}

test("the abandoned conversation is built with the mouse, published and run", async ({ page, server }) => {
  await page.goto("/");
  await button(page, "New flow").click();
  await textbox(dialog(page), "Name").fill("Abandoned conversation");
  await button(dialog(page), "Create").click();
  await expect(step(page, "$start")).toBeVisible();
  await page.mouse.move(500, 700);
  await page.mouse.down();
  await page.mouse.move(500, 440, { steps: 3 });
  await page.mouse.up();

  await addStep(page, "Wait for event", "await-reply", 330, 180);
  await expect(step(page, "await-reply")).toContainText("2 problems");
  await expect(textbox(form(page), "Event type")).toHaveAttribute("aria-invalid", "true");
  await textbox(form(page), "Event type").fill("encounter.replied");

  await drop(page, "After a time", step(page, "await-reply"));
  await rename(textbox(form(page).getByRole("group", { name: "After a time: timeout" }), "Id"), "nudge");
  const nudge = form(page).getByRole("group", { name: "After a time: nudge" });
  await nudge.getByLabel("End the step").uncheck();
  await textbox(nudge, "Repeat every").fill("4");
  await textbox(nudge, "Times in all").fill("2");
  await drop(page, "After a time", step(page, "await-reply"));
  await rename(textbox(form(page).getByRole("group", { name: "After a time: timeout" }), "Id"), "abandoned");
  await textbox(abandoned(page), "After").fill("24");

  await addStep(page, "End", "answered", 130, 320);
  await addStep(page, "Send event", "send-nudge", 370, 320);
  await textbox(form(page), "Event type").fill("encounter.nudge");
  await addStep(page, "Person or worker", "close", 610, 320);
  await textbox(form(page), "Topic").fill("close-encounter");
  await addStep(page, "End", "nudged", 370, 450);
  await addStep(page, "End", "closed", 610, 450);
  await connect(page, "await-reply", "next", "answered");
  await connect(page, "await-reply", "catch:nudge", "send-nudge");
  await connect(page, "await-reply", "catch:abandoned", "close");
  await connect(page, "send-nudge", "next", "nudged");
  await connect(page, "close", "next", "closed");

  await drop(page, "Event", step(page, "$start"));
  await rename(textbox(form(page), "Id"), "created");
  await textbox(form(page), "Event type").fill("encounter.created");
  await textbox(form(page), "Business key").fill("encounterId");
  await saved(page);

  const example = parse(readFileSync(`${ROOT}/examples/flows/abandoned-conversation.yaml`, "utf8"));
  expect({ ...(await server.draft("abandoned-conversation")), layout: undefined }).toEqual({
    ...example,
    metadata: undefined,
  });

  await button(page, "Publish…").click();
  await button(dialog(page), "Publish").click();
  await expect(dialog(page)).toContainText("Version 1 is published");
  await button(dialog(page), "Done").click();

  await server.call("POST", "/events", { type: "encounter.created", data: { encounterId: "e-1" } });
  await page.getByRole("link", { name: "Overview" }).click();
  await expect(step(page, "await-reply").getByTitle("1 here now")).toBeVisible();
  await step(page, "await-reply").click();
  await page.getByRole("link", { name: "e-1" }).click();
  await expect(page.getByRole("region", { name: "Waiting" })).toContainText("Waiting for the event encounter.replied");
  await button(page, "Send an event").click();
  await button(dialog(page), "Send").click();
  await expect(page.getByText("Completed", { exact: true })).toBeVisible();
  await expect(step(page, "answered").locator(".card.visited")).toBeVisible();
  await expect(step(page, "close").locator(".card.unvisited")).toBeVisible();
  await expect(page.getByRole("region", { name: "Timeline" })).toContainText("Event received");
});

test("24h becomes 5d, and a waiting instance's due time moves; a rollback that fires timers asks first", async ({
  page,
  openAs,
  server,
}) => {
  await server.publishExample("abandoned-conversation", "retimed");
  const instance = await server.start("retimed", { businessKey: "e-2" });
  const began = Date.parse(instance.startedAt);
  const watcher = await openAs("operator");
  await watcher.goto(`/instance?id=${instance.id}`);
  expect(await dueTime(watcher)).toBe(began + 24 * HOUR);

  await openBuilder(page, "retimed");
  await step(page, "await-reply").click();
  await textbox(abandoned(page), "After").fill("5");
  await abandoned(page).getByLabel("Unit of After").selectOption("days");
  await button(page, "Publish…").click();
  await expect(dialog(page).getByRole("listitem")).toHaveText(
    "Changedawait-reply › catch › abandoned › aftereditor-a24h→5d",
  );
  await dialog(page).getByText("Give them the new times").click();
  await expect(dialog(page)).toContainText("1 instance gets the new times. 1 timer moves later.");
  await button(dialog(page), "Publish").click();
  await expect(dialog(page)).toContainText("Done: 1 instance");
  await expect.poll(() => dueTime(watcher)).toBe(began + 120 * HOUR);
  await expect(watcher.getByRole("region", { name: "Timeline" })).toContainText("Timer got a new time");

  const content = await server.draft("retimed");
  content.steps["await-reply"].catch.abandoned.after = "1ms";
  await server.call("POST", "/flows", content);
  content.steps["await-reply"].catch.abandoned.after = "6d";
  content.steps.done = content.steps.closed;
  content.steps.close.next = "done";
  delete content.steps.closed;
  await server.call("POST", "/flows", content);
  await page.goto("/flows/retimed/versions");
  await expect(step(page, "await-reply")).toContainText("Changed");
  await expect(step(page, "done")).toContainText("Added");
  await expect(step(page, "closed")).toContainText("Removed");
  await button(page, "Roll back to version 3").click();
  await dialog(page).getByText("Move them to this version").click();
  await expect(dialog(page)).toContainText("1 timer fires at once.");
  await expect(button(dialog(page), "Roll back")).toBeDisabled();
  await dialog(page).getByLabel("Yes, fire 1 timer now").check();
  await button(dialog(page), "Roll back").click();
  await expect(dialog(page)).toContainText("Version 5 is published");
  await expect(step(watcher, "close")).toContainText("Waiting");
});

test("a flow is stopped and started, and says what each will do", async ({ page, server }) => {
  await server.publishExample("abandoned-conversation", "halted");
  const { id } = await server.start("halted", { businessKey: "e-3" });
  await page.goto("/flows/halted");
  await button(page, "Stop").click();
  await expect(dialog(page)).toContainText("All work on 1 instance halts");
  await expect(dialog(page)).toContainText("encounter.created creates an instance, which is held");
  await button(dialog(page), "Stop the flow").click();
  await expect(page.getByText("This flow is stopped.")).toBeVisible();
  await expect(button(page, "New instance")).toBeDisabled();

  await server.call("POST", "/events", { type: "encounter.replied", key: "e-3" });
  await expect(step(page, "await-reply").getByTitle("1 passed")).toBeVisible();
  expect((await server.call("GET", `/instances/${id}`)).state).toBe("active");

  await button(page, "Start").click();
  await expect(dialog(page)).toContainText("No timer is overdue");
  await button(dialog(page), "Start the flow").click();
  await expect(page.getByRole("link", { name: "1 Completed" })).toBeVisible();
  await expect(page.getByRole("img", { name: "1 started and 1 finished" })).toBeVisible();
});
