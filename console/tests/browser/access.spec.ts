import { button, expect, form, saved, test, textbox } from "./fixtures";
import { look } from "./look";
import { startServer } from "./server";

test("the console signs in with a token, shows what its roles allow, and keeps edits across a revocation", async ({
  page,
}) => {
  const server = await startServer();
  try {
    await server.publishExample("abandoned-conversation", "guarded");
    const admin = {
      Authorization: `Bearer ${(await server.call("POST", "/tokens", { name: "root", roles: ["admin"] })).token}`,
    };
    const create = async (name: string, role: string) =>
      (await server.call("POST", "/tokens", { name, roles: [role] }, admin)).token;
    const signIn = async (token: string) => {
      await page.getByLabel("Token").fill(token);
      await button(page, "Sign in").click();
    };

    await page.goto(`${server.url}/flows/guarded/builder?step=close`);
    await signIn("sluice_unknown");
    await expect(page.getByText("does not know that token")).toBeVisible();
    await look(page, "sign-in");
    await signIn(`"${await create("reader", "viewer")}"`);
    await expect(page.getByText("needs the role editor")).toBeVisible();
    await expect(button(page, "Stop")).toBeHidden();
    expect(await page.evaluate(() => document.cookie + JSON.stringify([localStorage, sessionStorage]))).not.toContain(
      "sluice_",
    );
    const second = await page.context().newPage();
    await second.goto(`${server.url}/flows/guarded`);
    await second.getByText("Starts and finishes").waitFor();
    await button(page, "Sign out").click();
    await expect(second.getByLabel("Token")).toBeVisible();
    await second.close();
    await signIn(await create("fetcher", "worker"));
    await expect(page.getByText("This could not be loaded")).toBeVisible();
    await button(page, "Sign out").click();

    await signIn(await create("first editor", "editor"));
    await saved(page);
    await page.context().setOffline(true);
    await textbox(form(page), "Topic").fill("archive");
    await server.call("DELETE", "/tokens/first editor", undefined, admin);
    await page.context().setOffline(false);
    await signIn(await create("second editor", "editor"));
    await saved(page);
    expect(await server.call("GET", "/flows/guarded/draft", undefined, admin)).toMatchObject({
      authors: ["second editor"],
      flow: { steps: { close: { topic: "archive" } } },
    });
  } finally {
    await server.stop();
  }
});
