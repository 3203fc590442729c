import { test as base, expect, type Page } from "@playwright/test";
import { startServer, type Server } from "./server";

export { expect };

/** A test fails if a page throws, breaks its content security policy, or asks another host for anything. */
export const test = base.extend<{ openAs: (name: string) => Promise<Page> }, { server: Server }>({
  server: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const server = await startServer();
      await use(server);
      await server.stop();
    },
    { scope: "worker" },
  ],
  openAs: async ({ browser, server }, use) => {
    const faults: string[] = [];
    const pages: Page[] = [];
    await use(async (name) => {
      const context = await browser.newContext({ baseURL: server.url, reducedMotion: "reduce" });
      await context.addInitScript((author) => localStorage.setItem("sluice.author", author), name);
      const page = await context.newPage();
      page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
      page.on(
        "console",
        (message) => message.text().includes("Content Security Policy") && faults.push(message.text()),
      );
      page.on(
        "request",
        (request) => !/^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url()) && faults.push(request.url()),
      );
      pages.push(page);
      return page;
    });
    for (const page of pages) await page.context().close();
    expect(faults).toEqual([]);
  },
  page: async ({ openAs }, use) => use(await openAs("editor-a")),
});

export const step = (page: Page, id: string) => page.locator(`.react-flow__node[data-id="${id}"]`);
export const form = (page: Page) => page.getByRole("complementary", { name: "Form" });
export const dialog = (page: Page) => page.getByRole("dialog");
export const button = (within: Pick<Page, "getByRole">, name: string) =>
  within.getByRole("button", { name, exact: true });
export const textbox = (within: Pick<Page, "getByRole">, name: string) =>
  within.getByRole("textbox", { name, exact: true });
export const saved = (page: Page) => expect(page.locator(".save-state")).toHaveText("Saved");

export async function openBuilder(page: Page, key: string, selected?: string) {
  await page.goto(`/flows/${key}/builder${selected ? `?step=${selected}` : ""}`);
  await expect(step(page, "$start")).toBeVisible();
}

/** The fields of the example's catch that closes a conversation. */
export const abandoned = (page: Page) => form(page).getByRole("group", { name: "After a time: abandoned" });
