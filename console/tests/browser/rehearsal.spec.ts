import { abandoned, button, dialog, expect, step, test, textbox } from "./fixtures";
import { look } from "./look";
import { ROOT, startServer } from "./server";

test("a change is rehearsed on the past before it is published", async ({ page }) => {
  const server = await startServer("--flows", `${ROOT}/examples/flows`, "--past", `${ROOT}/examples/past.yaml`);
  try {
    await page.goto(`${server.url}/flows/abandoned-conversation/builder`);
    await step(page, "await-reply").click();
    await textbox(abandoned(page), "After").fill("5");
    await abandoned(page).getByLabel("Unit of After").selectOption("days");
    await button(page, "Publish…").click();

    const rehearsal = dialog(page).getByRole("region", { name: "Rehearsal" });
    await expect(rehearsal).toContainText(
      "Of the last 1,000 conversations, 312 that were closed would have been answered.",
    );
    await expect(rehearsal.getByLabel("From await-reply to answered, +312")).toBeVisible();
    await expect(rehearsal.getByLabel("From await-reply to close, −312")).toBeVisible();
    const paths = rehearsal.getByRole("table", { name: "Both paths" });
    await expect(paths.getByRole("row", { name: /Too late/ })).toContainText("answered");
    await dialog(page).getByRole("radio").nth(1).check();
    await expect(dialog(page)).toContainText("18 timers");
    await look(page, "rehearsal");

    await page.setViewportSize({ width: 800, height: 900 });
    await expect.poll(() => dialog(page).evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);

    const example = await rehearsal.getByRole("link", { name: /^encounter-/ }).textContent();
    await button(rehearsal, "Another").click();
    await expect(rehearsal.getByRole("link", { name: /^encounter-/ })).not.toHaveText(example!);
    await rehearsal.getByRole("button", { name: /has not happened yet/ }).click();
    await expect(paths).toContainText("still live");
    await rehearsal.getByLabel("Instances to rehearse on").selectOption("At least a day old");
    await expect(rehearsal).toContainText("Of these 982 conversations");
    await button(dialog(page), "Publish").click();
    await expect(dialog(page)).toContainText("Version 2 is published");
  } finally {
    await server.stop();
  }
});
