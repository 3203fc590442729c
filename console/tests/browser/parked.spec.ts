import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { button, dialog, expect, test } from "./fixtures";
import { look } from "./look";
import { startServer } from "./server";

test("the events that a sink refuses are shown with the reason, discarded and replayed", async ({ page }, info) => {
  let isMended = false;
  const receiver = createServer((request, answer) => {
    void text(request).then((body) => answer.writeHead(body.includes("refused-") && !isMended ? 422 : 204).end());
  }).listen(0, "127.0.0.1");
  await once(receiver, "listening");
  const webhook = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}`;
  const settings = info.outputPath("sluice.yaml");
  writeFileSync(
    settings,
    JSON.stringify({ sinks: { crm: { webhook, secret: "not-a-secret", types: ["instance.started"] } } }),
  );
  const server = await startServer("--config", settings);
  try {
    await server.publishStep("sunk", "{ type: external, next: z }");
    for (const id of ["refused-1", "refused-2"]) await server.start("sunk", { id });
    // An event is parked only while the sink takes others.
    const parked = () => server.start("sunk").then(async () => (await server.call("GET", "/sinks")).items[0].parked);
    await expect.poll(parked, { timeout: 60_000 }).toBe(2);

    await page.goto(`${server.url}/connectors`);
    await button(page, "Show parked events").click();
    const events = dialog(page).getByRole("listitem");
    await expect(events).toHaveText([/422/, /422/]);
    await button(events.first(), "Discard…").click();
    await look(page, "parked");
    await events.getByRole("button", { name: "Discard it" }).click();
    await expect(events).toHaveCount(1);
    isMended = true;
    await button(dialog(page), "Replay them all").click();
    await expect(page.getByText("1 event replayed.")).toBeVisible();
    await expect(button(page, "Show parked events")).toBeHidden();
  } finally {
    await server.stop();
    receiver.close();
  }
});
