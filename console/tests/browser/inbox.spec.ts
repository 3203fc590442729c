import type { Page } from "@playwright/test";
import { button, dialog, expect, form, openBuilder, saved, test, textbox } from "./fixtures";
import { look } from "./look";
import { startServer } from "./server";

const MARKUP = '<img src=x onerror="document.title=1"> **bold** [link](x)';

const APPROVAL = `
key: approval
start: approve
steps:
  approve:
    type: external
    name: Approve the order
    description: = "Order " + orderId + " is above the limit."
    input: { total: = total, customerName: = customer, parcels: [{ item: Desk, fragile: false }] }
    candidates: [managers]
    due: = date and time(due)
    form:
      type: object
      required: [approved, reason]
      properties:
        approved: { type: boolean, title: Approve it? }
        reason: { type: string, title: ${JSON.stringify(MARKUP)}, description: ${JSON.stringify(MARKUP)}, maxLength: 500 }
    next: review
  review: { type: external, name: Review, input: { reason: = reason }, candidates: [managers], next: done }
  done: { type: end }`;

test("an approver who may do nothing else answers by keyboard, and a colleague is told who has the task", async ({
  openAs,
}) => {
  const server = await startServer();
  try {
    await server.call("POST", "/flows", APPROVAL);
    const order = (orderId: string, due: string) =>
      server.start("approval", { id: orderId, variables: { orderId, due, total: 1200.5, customer: MARKUP } });
    await order("o-1", "2999-01-01T00:00:00Z");
    await order("o-2", "2020-01-01T00:00:00Z");
    const root = await server.call("POST", "/tokens", { name: "root", roles: ["admin"] });
    const admin = { Authorization: `Bearer ${root.token}` };
    async function signedIn(name: string, role: string, groups: string[]) {
      const page = await openAs(name);
      await page.goto(server.url);
      await page
        .getByLabel("Token")
        .fill((await server.call("POST", "/tokens", { name, roles: [role], groups }, admin)).token);
      await page.keyboard.press("Enter");
      await button(page, "Sign out").waitFor();
      return page;
    }
    const rows = (page: Page) => page.locator("tbody tr");

    const first = await signedIn("manager-a", "assignee", ["managers"]);
    await expect(first.getByRole("navigation").getByRole("link")).toHaveText(["Tasks"]);
    await expect(rows(first)).toHaveText([/Order o-2.*Total: 1200.5.*Overdue/, /Order o-1/]);
    await look(first, "inbox");
    await expect(
      (await signedIn("clerk", "assignee", ["clerks"])).getByText("No task is waiting for you"),
    ).toBeVisible();

    const second = await signedIn("manager-b", "assignee", ["managers"]);
    await button(rows(second).first(), "Answer…").click();
    await dialog(second).getByRole("textbox").fill("Mine");

    await first.getByRole("searchbox").fill("o-2");
    await first.keyboard.press("Enter");
    await expect(first.locator(".pager")).toHaveText("1 task");
    await first.keyboard.press("Tab");
    await first.keyboard.press("Enter");
    await expect(button(first, "Unclaim")).toBeFocused();
    await expect(dialog(second)).toContainText("manager-a");
    await expect(button(dialog(second), "Yes")).toBeDisabled();
    await expect(dialog(second).getByRole("textbox")).toHaveValue("Mine");

    await first.keyboard.press("Tab");
    await first.keyboard.press("Enter");
    await expect(dialog(first).getByRole("definition")).toContainText(["1200.5", MARKUP, "Desk", "No"]);
    await dialog(first).getByRole("textbox").waitFor();
    await button(dialog(first), "No").press("Enter");
    await expect(textbox(dialog(first), MARKUP)).toBeFocused();
    await expect(textbox(dialog(first), MARKUP)).toHaveAccessibleDescription(`This needs an answer. ${MARKUP}`);
    await look(first, "answer");
    await first.keyboard.type(MARKUP);
    await first.keyboard.press("Tab");
    await first.keyboard.press("Enter");
    await expect(dialog(first)).toBeHidden();
    expect((await server.call("GET", "/instances/o-2", undefined, admin)).variables).toMatchObject({
      approved: true,
      reason: MARKUP,
    });
    await first.getByRole("searchbox").fill("");
    await expect(rows(first)).toHaveText([/Order o-1/, /Review.*Reason: <img src=x/]);
    await expect(first.locator("main img")).toHaveCount(0);

    const operator = await signedIn("on-call", "operator", []);
    await operator.goto(`${server.url}/tasks?view=all`);
    await button(rows(operator).first(), "Assign…").click();
    await dialog(operator).getByLabel("Assign it to").fill("manager-b");
    await button(dialog(operator), "Assign").click();
    await expect(rows(operator).first()).toContainText("manager-b");
    await expect(button(rows(operator).first(), "Answer…")).toBeHidden();
    await button(rows(operator).last(), "Complete…").click();
    await button(dialog(operator), "Complete").click();
    await expect(rows(operator)).toHaveCount(1);
  } finally {
    await server.stop();
  }
});

test("the console respects a claim on a task that is not guarded", async ({ page, server }) => {
  await server.publishStep("open", "{ type: external, next: z }");
  const { waits } = await server.start("open");
  await page.goto("/tasks?flow=open&view=all");
  await button(page, "Complete…").click();
  // The dialog has not heard of the claim when its button is pressed.
  await page.route("**/claim", async (route) => {
    await server.call("POST", `/tasks/${waits[0].taskId}/claim`, { assignee: "a colleague" });
    await route.continue();
  });
  await button(dialog(page), "Complete").click();
  await expect(dialog(page)).toContainText("a colleague");
  await button(dialog(page), "Back").click();
  await expect(page.locator("tbody").getByRole("button")).toHaveText(["Assign…"]);
});

test("a form for starting keeps digits, and sends only the questions that are on show", async ({ page, server }) => {
  await server.call(
    "POST",
    "/flows",
    `key: claim
form:
  type: object
  required: [amount, kind, checked, insured]
  properties:
    amount: { type: number, minimum: 0 }
    account: { type: integer }
    kind: { oneOf: [{ const: travel, title: A journey }, { const: other, title: Something else }] }
    paidOn: { type: string, format: date }
    at: { type: string, format: time }
    urgent: { type: boolean }
    insured: { type: boolean }
    checked: { type: boolean, const: true }
    tags: { type: array, uniqueItems: true, items: { enum: [a, b] } }
    receipts: { type: array, items: { type: string } }
    address: { type: object, required: [town], properties: { town: { type: string } } }
  if: { required: [kind], properties: { kind: { const: travel } } }
  then: { properties: { destination: { type: string } } }
start: a
steps: { a: { type: external, next: z }, z: { type: end } }`,
  );
  await page.goto("/flows/claim");
  await button(page, "New instance").click();
  const field = (label: string) => dialog(page).getByLabel(label);
  await field("Amount").fill("1,000");
  await field("A journey").check();
  await field("Destination").fill("Typed, and then hidden");
  await button(dialog(page), "Start it").click();
  await expect(field("Amount")).toHaveAccessibleDescription("This must be a number.");
  const choice = (name: string) => dialog(page).getByRole("radiogroup", { name });
  for (const name of ["Insured", "Checked"]) {
    await expect(choice(name)).toHaveAccessibleDescription("This needs an answer.");
    await choice(name).getByLabel("Yes").check();
  }
  await look(page, "start-form");

  await field("Amount").fill("250,00");
  await field("Account").fill("9007199254740993");
  await field("Something else").check();
  await field("Paid on").fill("2030-02-01");
  await dialog(page).locator("[type=time]").fill("09:30");
  await dialog(page).getByLabel("b", { exact: true }).check();
  await button(dialog(page), "Add one").click();
  await field("Receipts-1").fill("r-1");
  await button(dialog(page), "Start it").click();
  await page.waitForURL(/instance\?id=/);
  const started = await server.text("GET", `/instances/${new URL(page.url()).searchParams.get("id")}`);
  expect(started).toMatch(/"amount":250\.00[,}]/);
  expect(started).toContain('"account":9007199254740993');
  expect(JSON.parse(started).variables).toEqual({
    amount: 250,
    account: expect.any(Number),
    kind: "other",
    insured: true,
    checked: true,
    paidOn: "2030-02-01",
    at: expect.stringMatching(/^09:30:00/),
    tags: ["b"],
    receipts: ["r-1"],
  });
});

test("two editors build a form together, without JSON", async ({ page, openAs, server }) => {
  await server.publishStep("asking", "{ type: external, next: z }");
  const other = await openAs("editor-b");
  for (const editor of [page, other]) await openBuilder(editor, "asking", "a");
  const question = (editor: Page, name: string) =>
    form(editor).getByRole("group", { name: `Question: ${name}`, exact: true });

  await textbox(form(page), "Groups that may answer").fill("managers\n finance ");
  await button(form(page), "Add question").click();
  await question(page, "answer").getByLabel("It must be answered").check();
  await textbox(question(page, "answer"), "Variable").fill("approved");
  await page.keyboard.press("Enter");
  await question(other, "approved").waitFor();
  await button(form(other), "Add question").click();
  await textbox(question(page, "approved"), "Question").fill("Approve it?");
  await question(other, "answer").getByLabel("Answer", { exact: true }).selectOption("One of a list");
  await textbox(question(other, "answer"), "Choices").fill("Price\nFraud");
  await button(question(other, "answer"), "Move up").click();
  for (const editor of [page, other]) await saved(editor);
  await expect(textbox(form(page), "Variable").first()).toHaveValue("answer");
  await look(page, "builder-form");
  const { a } = (await server.draft("asking")).steps;
  expect(a.candidates).toEqual(["managers", "finance"]);
  expect(a.form).toEqual({
    type: "object",
    required: ["approved"],
    "x-order": ["answer", "approved"],
    properties: {
      approved: { type: "boolean", title: "Approve it?" },
      answer: { type: "string", enum: ["Price", "Fraud"] },
    },
  });

  for (const name of ["approved", "answer"]) await button(question(page, name), "Remove").click();
  await expect.poll(async () => (await server.draft("asking")).steps.a.form).toBeUndefined();
});
