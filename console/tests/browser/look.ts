import AxeBuilder from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

const PHONE = { width: 390, height: 844 };

/** Checks the screen in both themes, and on a phone, and leaves a picture of each in target/screens. */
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
  if ((await page.locator(".builder").count()) === 0) await lookOnPhone(page, name);
}

async function lookOnPhone(page: Page, name: string) {
  const before = page.viewportSize() ?? PHONE;
  await page.setViewportSize(PHONE);
  for (const theme of ["dark", "light"]) {
    await page.evaluate((chosen) => (document.documentElement.dataset.theme = chosen), theme);
    await page.screenshot({ path: `target/screens/${name}-phone-${theme}.png` });
  }
  const tooWide = await page
    .locator("html, main, dialog, .dialog-body")
    .evaluateAll((parts) => parts.filter((part) => part.scrollWidth > part.clientWidth).map(({ tagName }) => tagName));
  expect.soft(tooWide, `${name}, on a phone`).toEqual([]);
  await page.setViewportSize(before);
}
