import { button, expect, form, saved, step, test, textbox } from "./fixtures";
import { startServer } from "./server";

const MONGODB = process.env.SLUICE_TEST_MONGODB_URL;

const ROUTED = `
start: size
steps:
  size:
    type: choice
    cases: [{ name: Big, when: = big, next: review }, { name: Small, when: = small, next: done }]
  review: { type: external, topic: reviews, next: done, catch: { late: { after: 1h, next: done }, gone: { event: gone, next: done } } }
  done: { type: end }`;

test("editors on two nodes keep their places, their new steps and their whole texts", async ({ page: a, openAs }) => {
  test.skip(!MONGODB && !process.env.CI, "Two nodes need the MongoDB of ./dev services up");
  const store = MONGODB!.replace(/\/\w*\?/, "/console_tests?");
  const nodes = await Promise.all([startServer("--store", store), startServer("--store", store)]);
  const key = `routed-${Date.now()}`;
  const steps = async () => (await nodes[0].draft(key)).steps;
  try {
    await nodes[0].call("POST", "/flows", `key: ${key}${ROUTED}`);
    const b = await openAs("editor-b");
    await a.goto(`${nodes[0].url}/flows/${key}/builder?step=size`);
    await b.goto(`${nodes[1].url}/flows/${key}/builder?step=size`);
    const nthCase = (page: typeof a, number: number) => form(page).getByRole("group", { name: `Case ${number}` });

    await test.step("the cursor goes with a case that is moved", async () => {
      await textbox(nthCase(b, 1), "Name").press("End");
      await b.keyboard.type("ge");
      await expect(textbox(nthCase(a, 1), "Name")).toHaveValue("Bigge");
      await button(nthCase(a, 2), "Move up").click();
      await expect(textbox(nthCase(b, 1), "Name")).toHaveValue("Small");
      await b.keyboard.type("st");
      await expect.poll(async () => (await steps()).size.cases).toMatchObject([{ name: "Small" }, { name: "Biggest" }]);
    });

    await test.step("both add the same step", async () => {
      await b.context().setOffline(true);
      for (const [topic, page] of Object.entries({ first: a, second: b })) {
        await button(page, "Person or worker").click();
        await textbox(form(page), "Topic").fill(topic);
      }
      await saved(a);
      await b.context().setOffline(false);
      await expect(textbox(form(b), "Step id")).toHaveValue("external-2");
      await expect(b.getByRole("alert", { name: "Clash" })).toContainText(
        "size › defaultYoursexternal-2Theirsexternal",
      );
      await button(b, "Keep theirs").click();
      await button(b, "OK").click();
      await saved(b);
      expect(await steps()).toMatchObject({ external: { topic: "first" }, "external-2": { topic: "second" } });
    });

    await test.step("both type in one field of a step and catch that are then renamed", async () => {
      for (const page of [a, b]) await step(page, "review").press("Enter");
      await textbox(form(b), "Title").focus();
      await textbox(form(a), "Title").pressSequentially("Alpha");
      await expect(form(b)).toContainText("The draft now has Alpha");
      await b.keyboard.type("Bra");
      await textbox(form(a), "Step id").fill("check");
      await textbox(form(a), "Id").first().fill("overdue");
      await a.keyboard.press("Enter");
      await expect(textbox(form(b), "Id").first()).toHaveValue("overdue");
      await b.keyboard.type("vo");
      await expect(b.getByRole("alert", { name: "Clash" })).toContainText("check › nameYoursBravoTheirsAlpha");
      await button(b, "Use mine").click();
      await expect(step(a, "check")).toContainText("Bravo");
      expect(Object.keys((await steps()).check.catch)).toEqual(["overdue", "gone"]);
    });

    await test.step("the cursor stays in its line of the YAML", async () => {
      await button(b, "YAML").click();
      await b.locator(".cm-line", { hasText: "topic: reviews" }).click();
      await b.keyboard.press("End");
      await step(a, "size").press("Enter");
      await textbox(form(a), "Title").fill("Above");
      await step(a, "done").press("Enter");
      await textbox(form(a), "Title").fill("Below");
      await expect(textbox(b, "The flow as YAML")).toContainText("Below");
      await b.keyboard.type("-eu");
      await expect(step(a, "check")).toContainText("Worker: reviews-eu");
    });

    await test.step("a step that was worked on is removed", async () => {
      await step(a, "external-2").press("Enter");
      await a.keyboard.press("Delete");
      await expect(b.getByRole("alert", { name: "News" })).toContainText("editor-a has removed external-2.");
      await button(b, "Put it back").click();
      await expect(step(a, "external-2")).toContainText("Worker: second");
    });
  } finally {
    await Promise.all(nodes.map((node) => node.stop()));
  }
});
