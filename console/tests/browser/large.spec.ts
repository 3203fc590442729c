import type { Page } from "@playwright/test";
import { button, expect, form, openBuilder, saved, step, test, textbox } from "./fixtures";

const STEPS = 300;
const INSTANCES = Number(process.env.SLUICE_TEST_INSTANCES ?? 300);

/** Prints how long it took and how even the frames were. No test asserts a speed. */
async function timed(page: Page, what: string, action: () => Promise<unknown>) {
  const frames = await page.evaluateHandle(() => {
    const times: number[] = [];
    const note = (time: number) => times.push(time) && requestAnimationFrame(note);
    requestAnimationFrame(note);
    return times;
  });
  const began = performance.now();
  await action();
  const took = performance.now() - began;
  const gaps = await frames.evaluate((times) => times.slice(1).map((time, i) => Math.round(time - times[i])));
  gaps.sort((a, b) => a - b);
  console.log(
    `${what}: ${Math.round(took)} ms; frames: median ${gaps[gaps.length >> 1]} ms, longest ${gaps.at(-1)} ms`,
  );
}

test(`a flow of ${STEPS} steps draws only what is in view, and can be edited`, async ({ page, server }) => {
  const steps: Record<string, object> = { end: { type: "end" } };
  for (let i = 0; i < STEPS / 3; i++) {
    const next = i + 1 < STEPS / 3 ? `ask-${i + 1}` : "end";
    steps[`ask-${i}`] = { type: "external", next: `log-${i}`, catch: { late: { after: "1d", next: `wait-${i}` } } };
    steps[`log-${i}`] = { type: "task", handler: "log", next };
    steps[`wait-${i}`] = { type: "timer", after: "1h", next };
  }
  await server.call("POST", "/flows", { key: "large", start: "ask-0", steps });
  const began = performance.now();
  await openBuilder(page, "large", "ask-0");
  console.log(`Opening: ${Math.round(performance.now() - began)} ms`);
  expect(await page.locator(".react-flow__node").count()).toBeLessThan(STEPS / 10);

  await timed(page, "Typing 30 characters", () =>
    textbox(form(page), "Title").pressSequentially("Ask the customer for documents", { delay: 60 }),
  );
  await saved(page);
  await timed(page, "Dragging a step", async () => {
    await step(page, "log-0").hover();
    await page.mouse.down();
    await page.mouse.move(260, 600, { steps: 60 });
    await page.mouse.up();
  });
  await timed(page, "Scrolling", async () => {
    for (let i = 0; i < 60; i++) await page.mouse.wheel(0, 120);
  });
  await expect(step(page, "ask-0")).toBeHidden();
  await saved(page);
  const draft = await server.draft("large");
  expect(draft.steps["ask-0"].name).toBe("Ask the customer for documents");
  expect(Object.keys(draft.layout)).toHaveLength(STEPS + 2);
});

test(`a list of ${INSTANCES} instances is read a page at a time`, async ({ page, server }) => {
  test.setTimeout(120_000 + 5 * INSTANCES);
  await server.publishExample("abandoned-conversation", "many");
  let started = 0;
  const client = async () => {
    while (started < INSTANCES) await server.start("many", { businessKey: `e-${started++}` });
  };
  await Promise.all(Array.from({ length: 64 }, client));
  await page.goto("/");

  const first = page.getByRole("row").nth(1).getByRole("link").first();
  await timed(page, "The first page, with its count", async () => {
    await page.getByRole("link", { name: "Instances" }).click();
    await page.getByLabel("Flow").selectOption("many");
    await expect(page.getByText(`${INSTANCES.toLocaleString("en")} instances`)).toBeVisible();
  });
  await expect(page.getByRole("row")).toHaveCount(51);
  const newest = (await first.textContent())!;
  await timed(page, "The next page", async () => {
    await button(page, "Next page").click();
    await expect(first).not.toHaveText(newest);
  });
  await page.goBack();
  await expect(first).toHaveText(newest);
  await timed(page, "Finding one", async () => {
    await page.getByLabel("Business key or id").fill("e-7");
    await button(page, "Search").click();
    await expect(first).toHaveText("e-7");
  });
});
