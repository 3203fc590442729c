import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, saved, step, test } from "./fixtures";

const PREFIX = "/tools/sluice";

test("the console works behind a proxy that shows it under a path", async ({ page, server }) => {
  const strays: string[] = [];
  const proxy = createServer((asked, answer) => {
    const { url = "", method, headers } = asked;
    if (url.startsWith(PREFIX + "/")) {
      const passed = request(server.url + url.slice(PREFIX.length), { method, headers }, (given) =>
        given.pipe(answer.writeHead(given.statusCode ?? 502, given.headers)),
      );
      answer.on("close", () => passed.destroy());
      asked.pipe(passed.on("error", () => answer.destroy()));
    } else {
      strays.push(url);
      answer.writeHead(404).end();
    }
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  const root = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}${PREFIX}`;
  try {
    await server.publishExample("abandoned-conversation", "proxied");

    await page.goto(`${root}/flows/proxied/builder`);
    await expect(step(page, "close")).toBeVisible();
    await saved(page);
    await page.getByRole("link", { name: "Flows", exact: true }).first().click();
    await expect(page).toHaveURL(`${root}/`);
    await page.reload();
    await page.locator(`a[href="${PREFIX}/flows/proxied"]`).first().click();
    await expect(step(page, "close")).toBeVisible();

    expect(strays).toEqual([]);
  } finally {
    proxy.closeAllConnections();
    proxy.close();
  }
});
