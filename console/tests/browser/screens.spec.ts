import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { abandoned, button, dialog, expect, saved, step, test, textbox } from "./fixtures";
import { look } from "./look";
import { ROOT, startServer } from "./server";

const CONVERSATION = "abandoned-conversation";

test("every screen is free of serious faults of accessibility, in both themes", async ({ page, openAs }, info) => {
  test.setTimeout(300_000);
  const settings = info.outputPath("sluice.yaml");
  // It hangs up on all callers, so the source and the sink are shown failing.
  const rude = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  await once(rude, "listening");
  const address = `127.0.0.1:${(rude.address() as AddressInfo).port}`;
  const sources = { clinic: { rabbitmq: `amqp://${address}`, queue: "encounters" } };
  writeFileSync(
    settings,
    JSON.stringify({ sources, sinks: { crm: { webhook: `http://${address}`, secret: "not-a-secret" } } }),
  );
  const server = await startServer("--flows", `${ROOT}/examples/flows`, "--config", settings);
  const visit = async (path: string, name: string, ready: string) => {
    await page.goto(server.url + path);
    await page.getByText(ready).first().waitFor();
    await look(page, name);
  };
  try {
    await visit("/instances", "empty", "No instances yet");
    await visit("/", "flows-new", "Start 7 sample instances");
    await button(page, "Start 7 sample instances").dblclick();
    await expect.poll(async () => (await server.call("GET", "/tasks?forPeople=true")).items.length).toBe(3);
    for (let i = 0; i < 24; i++) {
      await server.start(CONVERSATION, { businessKey: `encounter-${2000 + i}`, variables: { channel: "chat" } });
      if (i % 3 === 0)
        await server.call("POST", "/events", { type: "encounter.replied", key: `encounter-${2000 + i}` });
    }
    const [task] = (await server.call("GET", "/tasks?forPeople=true")).items;
    await server.call("POST", `/instances/${task.instanceId}/pause`);
    await server.call("POST", `/tasks/${task.id}/complete`, { variables: { approved: true } });
    await server.call("PATCH", `/instances/${task.instanceId}/variables`, { set: { approved: "yes" } });
    await server.call("POST", `/instances/${task.instanceId}/resume`);

    await visit("/", "flows", "Customer onboarding");
    await button(page, "Stop").first().click();
    await expect(dialog(page)).toContainText("encounter.created");
    await look(page, "stop");
    await visit("/flows/onboarding", "overview", "3 started");
    await visit("/instances", "instances", "31 instances");
    await visit(`/instance?id=${task.instanceId}`, "instance-incident", "Retry");
    await visit("/incidents", "incidents", "at decide");
    await page.getByRole("link", { name: "The expression" }).click();
    await page.getByText("1 open incident").waitFor();
    await look(page, "cause");
    await server.call("POST", "/events", { type: "encounter.replied", key: "encounter-9000", data: { text: "Hello" } });
    await visit(`/flows/${CONVERSATION}/events`, "kept-events", "encounter-9000");
    await visit("/tasks", "tasks", "Approve the customer");
    await button(page, "Answer…").first().click();
    await dialog(page).getByLabel("Reason").waitFor();
    await look(page, "complete");
    await visit("/connectors", "connectors", "crm");
    await visit("/flows/missing", "not-found", "Not found");
    await visit("/flows/onboarding/builder?yaml", "yaml", "check-identity");
    await visit("/flows/onboarding/builder?step=check-credit", "builder-task", "Attempts");

    const other = await openAs("support lead");
    await other.goto(`${server.url}/flows/${CONVERSATION}/builder?step=await-reply`);
    await page.goto(`${server.url}/flows/${CONVERSATION}/builder?step=await-reply`);
    await textbox(abandoned(page), "After").fill("5");
    await abandoned(page).getByLabel("Unit of After").selectOption("days");
    await saved(page);
    await page.getByRole("img", { name: "Also here" }).waitFor();
    await look(page, "builder");
    await button(page, "Publish…").click();
    await dialog(page).getByText("Give them the new times").click();
    await expect(dialog(page)).toContainText("20 timers move later");
    await look(page, "publish");
    await button(dialog(page), "Publish").click();
    await expect(dialog(page)).toContainText("Done: 20 instances");
    await look(page, "rollout");
    await button(dialog(page), "Done").click();

    await page.context().setOffline(true);
    await textbox(abandoned(page), "After").fill("7");
    await textbox(abandoned(other), "After").fill("3");
    await step(other, "nudged").click();
    await other.keyboard.press("Delete");
    await saved(other);
    await page.getByText("1 edit waiting").waitFor();
    await look(page, "offline");
    await page.context().setOffline(false);
    await page.getByRole("alert", { name: "Clash" }).waitFor();
    await page.getByRole("button", { name: "1 problem" }).click();
    await look(page, "clash");
    await button(page, "Keep theirs").click();

    await visit(`/flows/${CONVERSATION}/versions`, "versions", "Changed");
    const [waiting] = (await server.call("GET", `/instances?flow=${CONVERSATION}&state=active`)).items;
    await visit(`/instance?id=${waiting.id}`, "instance", "Timer got a new time");
  } finally {
    await server.stop();
    rude.close();
  }
});
