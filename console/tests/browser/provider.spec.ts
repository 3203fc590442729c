import type { Page } from "@playwright/test";
import { decodeJwt, UnsecuredJWT } from "jose";
import { writeFileSync } from "node:fs";
import { button, expect, test as base } from "./fixtures";
import { look } from "./look";
import { AUDIENCE, CLIENT, startProvider } from "./provider";
import { startServer, type Server } from "./server";

type Provider = Awaited<ReturnType<typeof startProvider>>;

// The server starts while its provider is down.
const test = base.extend<object, { company: { provider: Provider; sluice: Server } }>({
  company: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const provider = await startProvider();
      const settings = "target/provider-settings.yaml";
      const oidc = { issuer: provider.issuer, clientId: CLIENT.id, clientSecret: CLIENT.secret, audience: AUDIENCE };
      const access = {
        managers: { roles: ["assignee"] },
        billing: { roles: ["editor"], flows: ["billing-*"] },
        jobs: { claim: "scope", values: ["work"], roles: ["admin"] },
      };
      writeFileSync(settings, JSON.stringify({ oidc, access }));
      const sluice = await startServer("--config", settings);
      await use({ provider, sluice });
      await sluice.stop();
      provider.stop();
    },
    { scope: "worker" },
  ],
});

test.describe.configure({ mode: "serial" });

const SIGN_IN = "Sign in with your work account";

async function signIn(page: Page, name: string) {
  await button(page, SIGN_IN).click();
  await page.locator("[name=login]").fill(name);
  await page.locator("[name=password]").fill("any");
  await button(page, "Sign-in").click();
  await button(page, "Continue").click();
  await expect(page.locator("header")).toContainText(name);
}

const bearer = (token: string) => ({ Authorization: `Bearer ${token}` });
const statusWith = async (sluice: Server, token: string) =>
  (await fetch(`${sluice.url}/api/v1/flows`, { headers: bearer(token) })).status;

test("a provider that is down is said to be, and is used once it is up", async ({
  page,
  company: { provider, sluice },
}) => {
  await page.goto(`${sluice.url}/tasks?view=mine`);
  await button(page, SIGN_IN).click();
  await expect(page.getByRole("alert")).toContainText("The sign-in service cannot be reached");
  await look(page, "provider-down");
  expect(await statusWith(sluice, await provider.signed({ sub: "any" }))).toBe(503);
  expect((await fetch(`${sluice.url}/q/health/ready`)).status).toBe(200);

  provider.serve(sluice.url);
  await signIn(page, "manager");
  await expect(page).toHaveURL(`${sluice.url}/tasks?view=mine`);
  expect(provider.state.challenges).toEqual(["S256"]);

  provider.setDown(true);
  await page.reload();
  await expect(page.getByText("You have claimed no tasks")).toBeVisible();
  provider.setDown(false);
});

test("claims give roles, groups and flows, and signing out ends both sessions", async ({
  page,
  company: { provider, sluice },
}) => {
  const job = bearer(await provider.accessToken(AUDIENCE));
  for (const key of ["billing-run", "payroll-run"]) {
    const steps = { ask: { type: "external", candidates: ["managers"], next: "z" }, z: { type: "end" } };
    await sluice.call("POST", "/flows", { key, start: "ask", steps }, job);
  }
  const { id } = await sluice.call("POST", "/flows/payroll-run/instances", {}, job);
  async function signOut() {
    await button(page, "Sign out").click();
    await button(page, "Yes, sign me out").click();
    await button(page, SIGN_IN).waitFor();
  }

  await page.goto(sluice.url);
  await signIn(page, "manager");
  await button(page, "Complete…").click();
  await button(page, "Complete").click();
  await expect(page.getByText("No task is waiting for you")).toBeVisible();
  expect(await sluice.text("GET", `/instances/${id}/history`, undefined, job)).toContain('"by":"manager"');
  expect(await page.evaluate(() => document.cookie)).toBe("");
  await signOut();

  await signIn(page, "biller");
  await expect(page.locator("tbody tr")).toHaveText([/billing-run/]);
  await signOut();
  await signIn(page, "stranger");
  await expect(page.getByText("You have no access yet")).toBeVisible();
});

test("a token with a wrong issuer, audience or signature, or one that has run out, is refused", async ({
  company: { provider, sluice },
}) => {
  const claims = decodeJwt(await provider.accessToken(AUDIENCE));
  expect(await statusWith(sluice, await provider.signed(claims))).toBe(200);
  const wrong = {
    issuer: await provider.signed({ ...claims, iss: `${provider.issuer}/other` }),
    audience: await provider.accessToken("https://other.example.org"),
    "audience of an ID token": await provider.signed({ ...claims, aud: CLIENT.id }),
    signature: await provider.signed(claims, await provider.strangersKey()),
    "lack of a signature": new UnsecuredJWT(claims).encode(),
    time: await provider.signed({ ...claims, iat: 1_000, exp: 2_000 }),
    form: "not-a-token",
  };
  for (const [fault, token] of Object.entries(wrong)) expect.soft(await statusWith(sluice, token), fault).toBe(401);
});

test("a session that runs out is renewed, until the provider refuses", async ({
  page,
  company: { provider, sluice },
}) => {
  provider.state.seconds = 5;
  await page.goto(sluice.url);
  await signIn(page, "manager");
  await expect.poll(() => provider.state.grants).toContain("refresh_token");
  await page.reload();
  await expect(page.getByText("No task is waiting for you")).toBeVisible();

  provider.state.banned.push("manager");
  await expect(button(page, SIGN_IN)).toBeVisible();
  provider.state.banned = [];
});

test("a session that cannot be renewed ends with its token", async ({ page, company: { provider, sluice } }) => {
  // The console has to load within that time.
  Object.assign(provider.state, { seconds: 12, renews: false });
  await page.goto(sluice.url);
  await signIn(page, "manager");
  await expect(button(page, SIGN_IN)).toBeVisible();
  provider.state.seconds = 600;
  await button(page, SIGN_IN).click();
  await expect(page.locator("header")).toContainText("manager");
});

test("a new key is taken up without a restart, and the withdrawn one ends", async ({
  page,
  company: { provider, sluice },
}) => {
  const old = await provider.accessToken(AUDIENCE);
  await provider.rotateKey(sluice.url);
  const fresh = await provider.accessToken(AUDIENCE);
  await expect.poll(() => statusWith(sluice, fresh)).toBe(200);
  expect(await statusWith(sluice, old)).toBe(401);
  await page.goto(sluice.url);
  await signIn(page, "biller");
});
