import { abandoned, button, dialog, expect, form, openBuilder, saved, step, test, textbox } from "./fixtures";

const waiting = (key: string, after: string, id = "wait") =>
  `{key: ${key}, start: ${id}, steps: {${id}: {type: timer, after: ${after}, next: done}, done: {type: end}}}`;

test("text is saved whole or shown as unsaved, also after a reload and when publishing", async ({ page, server }) => {
  await server.publishExample("abandoned-conversation", "whole");
  await openBuilder(page, "whole", "await-reply");
  const after = async () => (await server.draft("whole")).steps["await-reply"].catch.abandoned.after;
  for (const [typed, value] of [
    ["1h30m", "1h30m"],
    ["5d", "5d"],
    ["1,000", "5d"],
  ]) {
    await textbox(abandoned(page), "After").selectText();
    await page.keyboard.type(typed);
    await expect(page.locator(".save-state")).toHaveText(typed === value ? "Saved" : "Not all saved");
    expect(await after()).toBe(value);
    await textbox(abandoned(page), "After").blur();
  }
  await button(abandoned(page), "Discard this text").click();
  await expect(abandoned(page).getByLabel("Unit of After")).toHaveValue("days");

  await step(page, "close").click();
  await button(form(page).getByRole("group", { name: "How to enter Input" }), "Data").click();
  await textbox(form(page), "Input").pressSequentially("note: Dear customer");
  await saved(page);
  await page.keyboard.type(": please reply");
  await expect(page.locator(".save-state")).toHaveText("Not all saved");
  expect((await server.draft("whole")).steps.close.input).toBeUndefined();

  await step(page, "closed").click();
  page.once("dialog", (warning) => warning.accept());
  await page.reload();
  await button(page, "Publish…").click();
  await expect(dialog(page)).toContainText("This would be left out: the text in the field “Input”.");
  await expect(dialog(page)).toContainText("1 change");
  await expect(button(dialog(page), "Publish")).toBeDisabled();
  await button(dialog(page), "Back").click();
  await button(page.getByRole("alert", { name: "Unsaved text" }), "Show it").click();
  await expect(textbox(form(page), "Input")).toHaveText("note: Dear customer: please reply");
  await textbox(form(page), "Input").fill('note: "Dear customer: please reply"');
  await textbox(form(page), "Step id").fill("archive");
  await form(page).getByLabel("Next step").selectOption("");

  await button(page, "Publish…").click();
  await button(dialog(page), "archive › next").click();
  await expect(form(page).getByLabel("Next step")).toBeFocused();
  await form(page).getByLabel("Next step").selectOption("closed");
  await button(page, "Publish…").click();
  await expect(dialog(page).getByRole("listitem").filter({ hasText: "Renamed" })).toHaveText(
    "Renamedarchiveeditor-aclose→archive",
  );
  await button(dialog(page), "Publish").dblclick();
  await expect(dialog(page)).toContainText("Version 2 is published");
  expect((await server.draft("whole")).steps.archive.input).toEqual({ note: "Dear customer: please reply" });
});

test("a rollback is reviewed again if a version has come or a timer has fallen due meanwhile", async ({
  page,
  server,
}) => {
  for (const after of ["1ms", "1h"]) await server.call("POST", "/flows", waiting("stale", after));
  await page.setViewportSize({ width: 390, height: 780 });
  await page.goto("/flows/stale/versions");
  await button(page, "Roll back to version 1").click();
  await dialog(page).getByText("Give them the new times").click();
  await expect(dialog(page)).toContainText("No instance of an earlier version is in flight.");

  await server.call("POST", "/flows", waiting("stale", "2h"));
  await button(dialog(page), "Roll back").click();
  await expect(dialog(page)).toContainText("Another version has been published since you began this review.");
  await button(dialog(page), "Review again").click();
  await expect(dialog(page)).toContainText("2h→1ms");

  await server.start("stale");
  await button(dialog(page), "Roll back").click();
  await expect(dialog(page)).toContainText("By now 1 timer would fire at once. Nothing was published.");
  expect((await server.call("GET", "/flows/stale")).version).toBe(3);
  expect(await dialog(page).evaluate((box) => box.getBoundingClientRect().right)).toBeLessThanOrEqual(390);
});

test("a rollout that moves nobody says so, and why", async ({ page, server }) => {
  await server.call("POST", "/flows", waiting("stuck", "1h", "first"));
  await server.call("POST", "/flows", waiting("stuck", "1h", "second"));
  for (let i = 0; i < 2; i++) await server.start("stuck");
  await page.goto("/flows/stuck/versions");
  await button(page, "Roll back to version 1").click();
  await dialog(page).getByText("Move them to this version").click();
  await expect(dialog(page)).toContainText("2 instances are blocked");
  await button(dialog(page), "Roll back").click();
  await expect(dialog(page)).toContainText("Ended: 0 up to date, 2 blocked");
  await expect(dialog(page).getByRole("link")).toHaveCount(2);
});
