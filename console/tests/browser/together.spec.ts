import { abandoned, button, dialog, expect, form, openBuilder, saved, step, test, textbox } from "./fixtures";

test("two browsers see each other's edits, undo only their own, and lose neither value in a clash", async ({
  page: a,
  openAs,
  server,
}) => {
  await server.publishExample("abandoned-conversation", "shared");
  const b = await openAs("editor-b");
  await openBuilder(a, "shared", "await-reply");
  await openBuilder(b, "shared", "await-reply");
  await expect(a.getByRole("img", { name: "Also here: editor-b" })).toBeVisible();

  await textbox(form(a), "Title").fill("Wait for the patient");
  await textbox(form(b), "Event type").fill("patient.replied");
  for (const page of [a, b])
    await expect(step(page, "await-reply")).toContainText("Wait for the patientpatient.replied");
  await button(a, "Undo").click();
  await expect(step(b, "await-reply")).toContainText("await-replypatient.replied");

  await b.context().setOffline(true);
  await textbox(abandoned(b), "After").fill("48");
  await expect(b.getByText("The server cannot be reached")).toBeVisible();
  await textbox(abandoned(a), "After").fill("72");
  await saved(a);
  await b.context().setOffline(false);

  const clash = b.getByRole("alert", { name: "Clash" });
  await expect(clash).toContainText("await-reply › catch › abandoned › afterYours48hTheirs72h");
  b.once("dialog", (warning) => warning.accept());
  await b.reload();
  await button(clash, "Use mine").click();
  await expect(abandoned(a)).toContainText("The draft now has 48h");
  await expect(textbox(abandoned(a), "After")).toHaveValue("72");
  await textbox(abandoned(a), "After").blur();
  await expect(textbox(abandoned(a), "After")).toHaveValue("48");

  await button(a, "Undo").click();
  await expect(a.getByText("someone else has changed the same fields since")).toBeVisible();
  expect((await server.draft("shared")).steps["await-reply"].catch.abandoned.after).toBe("48h");
});

test("edits made while the server cannot be reached are saved afterwards, even from another view", async ({
  page,
  server,
}) => {
  await server.publishExample("abandoned-conversation", "cut-off");
  await openBuilder(page, "cut-off", "close");
  await page.context().setOffline(true);
  await textbox(form(page), "Topic").fill("archive");
  await textbox(form(page), "Title").fill("Archive it");
  await expect(page.locator(".save-state")).toHaveText("2 edits waiting");
  await page.getByRole("link", { name: "Incidents" }).click();
  await expect(page.getByText("This could not be loaded")).toBeVisible();
  await page.context().setOffline(false);
  // Earlier tests may have left incidents on the server.
  await expect(page.getByText("No open incidents").or(page.getByRole("table")).first()).toBeVisible();
  await expect
    .poll(async () => (await server.draft("cut-off")).steps.close)
    .toMatchObject({ topic: "archive", name: "Archive it" });
});

test("a publish names both authors, and must be reviewed again after a further edit", async ({
  page: a,
  openAs,
  server,
}) => {
  await server.publishExample("abandoned-conversation", "reviewed");
  await openBuilder(a, "reviewed", "close");
  await textbox(form(a), "Topic").fill("archive");
  await saved(a);
  await a.getByRole("link", { name: "Overview" }).click();

  const b = await openAs("editor-b");
  await openBuilder(b, "reviewed", "await-reply");
  await textbox(abandoned(b), "After").fill("48");
  await button(b, "Publish…").click();
  await expect(dialog(b)).toContainText("2 changes by editor-a and editor-b");

  await openBuilder(a, "reviewed", "close");
  await textbox(form(a), "Title").fill("Archive it");
  await saved(a);
  await button(dialog(b), "Publish").click();
  await expect(dialog(b)).toContainText("Someone has edited the draft since you began this review");
  expect((await server.call("GET", "/flows/reviewed")).version).toBe(1);

  await button(dialog(b), "Review again").click();
  await expect(dialog(b)).toContainText("3 changes");
  await button(dialog(b), "Publish").click();
  await expect(dialog(b)).toContainText("Version 2 is published");
});
