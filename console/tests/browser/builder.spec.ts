import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { button, dialog, expect, form, openBuilder, saved, step, test, textbox } from "./fixtures";

const file = (name: string, content: string | Buffer) => ({
  name,
  mimeType: "application/octet-stream",
  buffer: Buffer.from(content),
});

test("steps are selected together, moved, copied, removed and brought back", async ({ page, server }) => {
  await server.publishExample("abandoned-conversation", "arranged");
  await openBuilder(page, "arranged");
  await step(page, "close").click();
  await step(page, "closed").click({ modifiers: ["Shift"] });
  await expect(form(page)).toContainText("2 steps");

  const before = (await step(page, "closed").boundingBox())!;
  await step(page, "close").hover();
  await page.mouse.down();
  await page.mouse.move(before.x + 60, before.y + 60, { steps: 5 });
  await page.mouse.up();
  await saved(page);
  await page.keyboard.press("Control+c");
  await page.keyboard.press("Control+v");
  await saved(page);
  const { steps, layout } = await server.draft("arranged");
  expect(steps["close-2"]).toEqual({ ...steps.close, next: "closed-2" });
  expect(layout.closed.y).toBeGreaterThan(layout.nudged.y);

  await page.keyboard.press("Delete");
  await expect(step(page, "close-2")).toBeHidden();
  await page.keyboard.press("Control+z");
  await expect(step(page, "closed-2")).toBeAttached();
  await page.keyboard.press("Control+y");
  await expect(step(page, "closed-2")).toBeHidden();
  await button(page, "Tidy up").click();
  await expect.poll(async () => (await server.draft("arranged")).layout.closed.y).toBe(layout.nudged.y);
});

test("a flow is built with the keyboard alone, and a renamed step remembers its published id", async ({
  page,
  server,
}) => {
  await server.call("PATCH", "/flows/keys/draft", { baseRevision: 0, set: { "/key": "keys" } });
  await openBuilder(page, "keys");
  for (const part of ["Wait", "End"]) await button(page, part).press("Enter");
  await button(page, "Publish…").press("Enter");
  await expect(button(dialog(page), "Publish")).toBeEnabled();
  await button(dialog(page), "Publish").press("Enter");
  await button(dialog(page), "Done").press("Enter");

  const { x } = (await server.draft("keys")).layout.timer;
  await step(page, "timer").press("Enter");
  await step(page, "timer").press("ArrowRight");
  for (const id of ["pause", "rest"]) {
    await textbox(form(page), "Step id").fill(id);
    await page.keyboard.press("Enter");
  }
  await saved(page);
  const draft = await server.draft("keys");
  expect(draft).toMatchObject({ start: "rest", steps: { rest: { type: "timer", next: "end", formerly: ["timer"] } } });
  expect(draft.layout.rest.x).toBeGreaterThan(x);
});

test("each type of step has a form whose fields the server takes", async ({ page, server }) => {
  await server.call("PATCH", "/flows/forms/draft", { baseRevision: 0, set: { "/key": "forms" } });
  await openBuilder(page, "forms");
  const add = (part: string) => button(page.getByRole("region", { name: "Palette" }), part).click();
  const fill = (name: string, text: string) => form(page).getByLabel(name, { exact: true }).last().fill(text);

  await add("Set variables");
  await button(form(page), "Add variable").click();
  await textbox(form(page), "Value").pressSequentially("upper c");
  await page.getByRole("option", { name: /upper case/ }).click();
  await page.keyboard.type("x");
  await add("Web request");
  await fill("URL", "https://api.example.org");
  await button(form(page).getByRole("group", { name: "How to enter Body" }), "Data").click();
  await textbox(form(page), "Body").fill("amount: 250.00");
  await button(form(page), "Add header").click();
  await button(form(page), "Secret").click();
  await fill("Value", "TOKEN");
  for (const more of ["Path and query", "OAuth 2", "Retries"]) await form(page).getByText(more).click();
  await fill("Path", "[orders, = id]");
  await fill("Token URL", "https://api.example.org/token");
  await fill("Client id", "shop");
  await fill("Name of the client secret", "SHOP");
  await button(form(page), "On failure").click();
  await fill("Keep the cause in the variable", "cause");
  await fill("Attempts", "5");
  await add("Call a flow");
  await fill("Flow", "child");
  await add("Fork");
  await add("Run code");
  await fill("Handler", "log");
  await add("Join");
  await form(page).getByLabel("Wait for").selectOption("any");
  await add("Choice");
  await textbox(form(page), "When").fill("1 +");
  await expect(form(page)).toContainText("is not a valid expression");
  await textbox(form(page), "When").fill("1 < 2");
  await add("End");
  await step(page, "http").press("Enter");
  await form(page).getByLabel("Next step").last().selectOption("end");
  await step(page, "fork").press("Enter");
  await form(page).getByLabel("Join", { exact: true }).selectOption("join");
  await saved(page);

  const text = await server.text("GET", "/flows/forms/draft");
  expect(text).toContain('"body":{"amount":250.00}');
  expect(JSON.parse(text)).toMatchObject({
    problems: [],
    flow: {
      steps: {
        set: { set: { variable: "= upper case(x)" }, next: "http" },
        http: {
          path: ["orders", "= id"],
          headers: { Header: { secret: "TOKEN" } },
          oauth: { clientId: "shop", clientSecret: { secret: "SHOP" } },
          retry: { attempts: 5 },
          catch: { "on-failure": { failed: true, result: "cause", next: "end" } },
        },
        fork: { branches: ["task"], join: "join" },
        join: { wait: "any" },
        choice: { cases: [{ when: "= 1 < 2", next: "end" }] },
      },
    },
  });

  await step(page, "http").press("Enter");
  await button(form(page).getByRole("group", { name: "How to enter URL" }), "Expression").click();
  await textbox(form(page), "URL").fill('"https://api.example.org/" + id');
  await button(page, "Publish…").click();
  await button(dialog(page).getByRole("list", { name: "Warnings" }), "http › url")
    .first()
    .click();
  await expect(textbox(form(page), "URL")).toBeFocused();
});

test("the YAML view keeps in step with the canvas, and keeps text that is not a flow yet", async ({ page, server }) => {
  await server.publishExample("abandoned-conversation", "typed");
  await openBuilder(page, "typed");
  await button(page, "YAML").click();
  const yaml = textbox(page, "The flow as YAML");
  await step(page, "nudged").click();
  await page.keyboard.press("Delete");
  await expect(yaml).not.toContainText("nudged");

  await yaml.fill("key: typed\nstart: a\nsteps:\n  a: { type: timer, aftr: 1h, next: b }\n  b: { type: end }\n");
  await expect(page.getByText('did you mean "after"?')).toBeVisible();
  await button(page, "Form").click();
  await button(page, "YAML").click();
  await expect(yaml).toContainText("aftr");
  await yaml.fill(
    "key: typed # mine\nstart: a\nsteps:\n  a: { type: timer, after: 90m, next: b }\n  b: { type: end }\n",
  );
  await expect(step(page, "a")).toContainText("90m");
  await saved(page);
  await expect(yaml).toContainText("# mine");
  expect(Object.keys((await server.draft("typed")).steps)).toEqual(["a", "b"]);

  const download = page.waitForEvent("download");
  await button(page, "Export").click();
  expect(parse(readFileSync(await (await download).path(), "utf8"))).toEqual(await server.draft("typed"));
  await button(page, "Discard").click();
  await button(dialog(page), "Discard").click();
  await expect(step(page, "nudged")).toBeAttached();
});

test("YAML, JSON and Kikwiflow files are imported, however they were saved", async ({ page, server }) => {
  await page.goto("/");
  await button(page, "New flow").click();
  const chooser = dialog(page).locator("input[type=file]");
  await chooser.setInputFiles(file("wrong.yaml", "key: imported\nstepz: {}\n"));
  await expect(dialog(page)).toContainText('Line 2: Unknown field "stepz"');
  await chooser.setInputFiles(
    file("windows.yaml", Buffer.from("\ufeffkey: imported\r\nstart: é\r\nsteps:\r\n  é: { type: end }\r\n", "utf16le")),
  );
  await expect(dialog(page)).toContainText("It has 1 step.");
  await button(dialog(page), "Create").click();
  await expect(step(page, "é")).toBeVisible();

  const process = {
    key: "other",
    defaultStartPoint: "begin",
    flowNodes: {
      begin: { id: "begin", type: "DEFAULT_START_EVENT", outgoing: [{ id: "f", targetNodeId: "finish" }] },
      finish: { id: "finish", type: "DEFAULT_END_EVENT" },
    },
  };
  const files = {
    stop: file("flow.json", '{"key": "other", "start": "stop", "steps": {"stop": {"type": "end"}}}'),
    finish: file("p.kikwi", JSON.stringify(process)),
  };
  for (const [id, content] of Object.entries(files)) {
    await button(page, "Import").click();
    await chooser.setInputFiles(content);
    await expect(dialog(page)).toContainText("It has");
    await button(dialog(page), "Replace the draft").click();
    await expect(step(page, id)).toBeVisible();
    await saved(page);
  }
  expect(await server.draft("imported")).toMatchObject({ key: "imported", steps: { finish: { type: "end" } } });
});
