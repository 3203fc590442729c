import { outletsOf } from "../../src/model/flow";
import { stepIds, stepsIn } from "../../src/model/nesting";
import { patched } from "../../src/model/patch";
import { expect, test } from "./fixtures";
import { Editor } from "./random/Editor";
import { marksIn, thingsIn } from "./random/marks";
import { Moves } from "./random/Moves";

const SEEDS = Number(process.env.SLUICE_TEST_SEEDS ?? 8);
const MOVES = 150;

const STEPS = {
  size: {
    type: "choice",
    name: "m9001v0",
    cases: [9002, 9003, 9004].map((number) => ({ when: `m${number}v0`, next: "review" })),
  },
  review: { type: "external", name: "m9005v0", next: "done", catch: { late: { event: "m9006v0" } } },
  outer: { type: "scope", name: "m9008v0", steps: { inner: { type: "scope", name: "m9009v0" } } },
  done: { type: "end", name: "m9007v0" },
};

for (let seed = 1; seed <= SEEDS; seed++) {
  test(`three editors at random end with one flow, and no edit is lost or misplaced (seed ${seed})`, async ({
    server,
  }) => {
    const key = `random-${seed}`;
    const first = await server.call("PATCH", `/flows/${key}/draft`, { baseRevision: 0, set: { "/steps": STEPS } });
    const editors = ["a", "b", "c"].map((name) => new Editor(name, `${server.url}/api/v1`, key));
    for (const editor of editors) editor.open(first);

    const moves = new Moves(seed * 7_919);
    for (let made = 0; made < MOVES;) {
      const editor = moves.pick(editors)!;
      if (moves.below(6) > 0 && editor.waiting.length > 0) {
        await editor.letGo(moves.below(editor.waiting.length));
      } else if (moves.below(3) === 0) {
        moves.make(editor);
        made++;
      }
    }
    for (const editor of [...editors, ...editors]) {
      editor.isOffline = false;
      editor.session.refresh();
      while (editor.waiting.length > 0) await editor.letGo(0);
    }

    const last = await server.draft(key);
    for (const { flow, session } of editors) {
      expect({ ...flow, layout: undefined }).toEqual({ ...last, layout: undefined });
      expect(session.state.get().queue).toEqual([]);
      expect(session.state.get().setAside.filter(({ refusal }) => refusal)).toEqual([]);
      expect(session.yaml.unsaved).toBeUndefined();
    }

    const everSaved = new Set<string>();
    let flow = { key };
    for (const edit of (await server.call("GET", `/flows/${key}/draft/history?limit=1000`)).items) {
      const before = marksIn(flow);
      flow = patched(flow, edit);
      const marks = marksIn(flow);
      marks.forEach((mark) => everSaved.add(mark));
      const dropped = editors.find(({ name }) => name === edit.author)?.dropped;
      const targets = stepIds(flow).flatMap((id) => outletsOf(flow, id).flatMap((outlet) => outlet.targets));
      const faults = {
        replacedUnseen: before.filter((mark) => !marks.includes(mark) && !dropped?.has(mark)),
        misplaced: thingsIn(flow).filter(({ numbers }) => numbers.length > 1),
        sharingAnId: stepsIn(flow).slice(stepIds(flow).length),
        leadingNowhere: targets.filter((target) => !stepIds(flow).includes(target)),
      };
      if (Object.values(faults).flat().length > 0) expect(faults, JSON.stringify(edit)).toEqual({});
    }
    expect(flow).toEqual(last);
    for (const editor of editors) {
      const accounted = new Set([...everSaved, ...editor.dropped, ...editor.onCards()]);
      expect(
        [...editor.written].filter((mark) => !accounted.has(mark)),
        `lost by ${editor.name}`,
      ).toEqual([]);
    }
    expect(everSaved.size).toBeGreaterThan(20);
  });
}
