import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import puppeteer, { type Page } from "puppeteer-core";
import { expect, test } from "./fixtures";
import { findProgram } from "./programs";

const FIREFOX = process.env.SLUICE_TEST_FIREFOX ?? findProgram("firefox-esr", "firefox");

/** Firefox asks its makers for one thing and another. All but loopback goes to a proxy that hangs up. */
function isolated(port: number) {
  return {
    "network.proxy.type": 1,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.http_port": port,
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.ssl_port": port,
    "network.proxy.allow_bypass": false,
    "network.proxy.failover_direct": false,
    "network.dns.disabled": true,
    "network.trr.mode": 5,
    "network.connectivity-service.enabled": false,
    "network.captive-portal-service.enabled": false,
  };
}

const step = (id: string) => `.react-flow__node[data-id="${id}"]`;

/** By XPath, as Firefox takes seconds to find an element by its role. */
function hands(page: Page) {
  const find = (path: string) => page.locator(`::-p-xpath(${path})`);
  return {
    press: (text: string, within = "") =>
      find(`${within}//*[self::button or self::a][normalize-space()="${text}"]`).click(),
    see: (text: string) => page.locator(`::-p-text(${text})`).wait(),
    async type(label: string, text: string) {
      const field = `//*[contains(@class, "field")][*/label[.="${label}"] or span[.="${label}"]]`;
      await find(`${field}//*[self::input or @role="textbox"]`).click({ count: 3 });
      await page.keyboard.type(text);
    },
  };
}

// By Puppeteer, since Playwright asks things of WebDriver BiDi that Firefox ESR does not have.
test("a flow is built, published and operated in Firefox", async ({ server }) => {
  test.skip(!FIREFOX && !process.env.CI, "Install Firefox, or name it in SLUICE_TEST_FIREFOX");
  const proxy = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  await once(proxy.unref(), "listening");
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: FIREFOX,
    defaultViewport: { width: 1280, height: 800 },
    extraPrefsFirefox: isolated((proxy.address() as AddressInfo).port),
  });
  try {
    const page = await browser.newPage();
    const faults: unknown[] = [];
    page.on("pageerror", (error) => faults.push(error));
    const { press, see, type } = hands(page);

    await page.goto(server.url);
    await press("New flow");
    await type("Name", "In Firefox");
    await press("Create");
    await press("Person or worker");
    await type("Title", "Approve");
    await press("Data");
    await type("Input", "limit: 250.00");
    await press("End");
    await page.locator(step("external")).click();
    await press("After a time");
    await type("After", "5d");
    await page.locator(`${step("external")} [data-handleid="catch:timeout"]`).hover();
    await page.mouse.down();
    await page.locator(step("end")).hover();
    await page.mouse.up();
    await press("YAML");
    await page.locator(".cm-line ::-p-text(In Firefox)").click();
    await page.keyboard.press("End");
    await page.keyboard.type(" too");
    await expect.poll(async () => (await server.draft("in-firefox")).name).toBe("In Firefox too");
    await page.screenshot({ path: "target/screens/firefox-builder.png" });

    await press("Publish…");
    await press("Publish", "//dialog");
    await see("Version 1 is published");
    await press("Done");
    expect(await server.text("GET", "/flows/in-firefox/versions/1")).toContain('"input":{"limit":250.00}');

    const { id } = await server.start("in-firefox", { businessKey: "fox-1" });
    await press("Overview");
    await page.locator(`${step("external")} [title="1 here now"]`).wait();
    await page.locator(step("external")).click();
    await press("fox-1");
    await see("in 5 days");
    await press("Complete…");
    await press("Complete", "//dialog");
    await page.locator(`${step("end")} .card.visited`).wait();
    expect((await server.call("GET", `/instances/${id}`)).state).toBe("completed");
    expect(faults).toEqual([]);
  } finally {
    await browser.close();
    proxy.close();
  }
});
