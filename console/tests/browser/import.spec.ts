import { button, dialog, expect, step, test } from "./fixtures";
import { look } from "./look";

const MODEL = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:c="http://camunda.org/schema/1.0/bpmn">
  <process id="billing" isExecutable="true"><userTask id="bill"/></process>
  <process id="offer" name="Make an offer" isExecutable="true">
    <laneSet><lane name="sales"><flowNodeRef>write</flowNodeRef></lane></laneSet>
    <startEvent id="start"/><sequenceFlow sourceRef="start" targetRef="write"/>
    <userTask id="write"/><sequenceFlow sourceRef="write" targetRef="send"/>
    <scriptTask id="send" scriptFormat="groovy"><script>mail("&lt;b&gt;offer")</script></scriptTask>
    <sequenceFlow sourceRef="send" targetRef="answer"/>
    <eventBasedGateway id="answer"/><sequenceFlow sourceRef="answer" targetRef="late"/>
    <intermediateCatchEvent id="late" name="Too late">
      <timerEventDefinition><timeDuration>P7D</timeDuration></timerEventDefinition>
    </intermediateCatchEvent>
  </process>
</definitions>`;

test("a large flow that lies far from the origin opens in sight", async ({ page, server }) => {
  const ids = Array.from({ length: 30 }, (_, i) => `s${i}`);
  const steps = Object.fromEntries(ids.map((id, i) => [id, { type: "external", next: ids[i + 1] }]));
  const layout = Object.fromEntries(ids.map((id, i) => [id, { x: 300 * i, y: 9000 }]));
  await server.call("PATCH", "/flows/far/draft", {
    baseRevision: 0,
    set: { "": { key: "far", start: "s0", steps, layout } },
  });
  await page.goto("/flows/far/builder");
  await expect(step(page, "s0")).toBeInViewport();
});

test("one process of a BPMN file is chosen, with its notes and its lanes", async ({ page, server }) => {
  await page.goto("/");
  await button(page, "New flow").click();
  await dialog(page)
    .locator("input[type=file]")
    .setInputFiles({ name: "offer.bpmn", mimeType: "application/xml", buffer: Buffer.from(MODEL) });
  await dialog(page).getByLabel("Which of its 2 flows").selectOption("Make an offer");
  await dialog(page).getByLabel("the group that its lane names").check();
  await expect(dialog(page)).toContainText("Write the handler offer.send: line 7");
  await expect(dialog(page)).toContainText('mail("<b>offer")');
  await look(page, "import-bpmn");
  await button(dialog(page), "Create").click();

  await expect(step(page, "answer")).toBeAttached();
  expect((await server.draft("offer")).steps).toMatchObject({
    write: { candidates: ["sales"] },
    answer: { type: "wait", catch: { late: { name: "Too late", after: "P7D" } } },
  });
});
