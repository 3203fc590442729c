import AxeBuilder from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

/** Checks the screen in both themes, and leaves a picture of each in target/screens. */
export async function look(page: Page, name: string) {
  await expect(page.locator(".loading")).toHaveCount(0);
  for (const theme of ["light", "dark"]) {
    await page.evaluate((chosen) => (document.documentElement.dataset.theme = chosen), theme);
    await page.screenshot({ path: `target/screens/${name}-${theme}.png` });
    const axe = new AxeBuilder({ page }).setLegacyMode();
    const { violations } = await (theme === "dark" ? axe.withRules("color-contrast") : axe).analyze();
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect
      .soft(
        serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
        `${name}, ${theme}`,
      )
      .toEqual([]);
  }
}
