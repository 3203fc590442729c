import fc from "fast-check";

const some = { requiredKeys: [], noNullPrototype: true };
const few = fc.constantFrom("a", "b");
const mapOf = (values: fc.Arbitrary<unknown>) => fc.dictionary(few, values, { noNullPrototype: true });

const step = fc.record(
  {
    next: few,
    branches: fc.array(
      fc.oneof(few, fc.record({ when: few, next: few }, { requiredKeys: ["when"], noNullPrototype: true })),
      { maxLength: 2 },
    ),
    cases: fc.array(fc.record({ when: few, next: few }, some), { maxLength: 3 }),
    catch: mapOf(fc.record({ after: few, next: few }, some)),
    set: mapOf(fc.oneof(few, fc.constant(null), mapOf(few))),
    retry: fc.record({ delay: few, delays: fc.array(few, { maxLength: 2 }) }, some),
  },
  some,
);

/** Made of so few names that any two overlap. */
export const flows = fc.record({ start: few, steps: mapOf(step) }, some);

const ids = fc.constantFrom("a", "b", "c", "d");

/** The same few steps, each in the flow or in any step before it. */
export const nestedFlows = fc
  .uniqueArray(fc.record({ id: ids, step, undo: ids, holder: fc.nat() }), { selector: ({ id }) => id })
  .map((placed) => {
    const holders: { steps?: object }[] = [{}];
    for (const { id, step, undo, holder } of structuredClone(placed)) {
      const [outer, inner] = [holders[holder % holders.length], { ...step, undo }];
      outer.steps = { ...outer.steps, [id]: inner };
      holders.push(inner);
    }
    return holders[0];
  });

export const order = {
  key: "order",
  start: "fulfil",
  steps: {
    fulfil: {
      type: "scope",
      start: "reserve",
      steps: {
        reserve: { type: "task", handler: "reserve", undo: "release", next: "charge" },
        charge: { type: "external", topic: "charge", undo: "refund", next: "charged" },
        charged: { type: "end" },
        release: { type: "task", handler: "release" },
        refund: { type: "external", topic: "refund" },
      },
      next: "ship",
      catch: { late: { after: "2d", next: "take-back" } },
    },
    ship: { type: "external", topic: "ship", next: "done" },
    "take-back": { type: "undo", of: "fulfil", next: "done" },
    done: { type: "end" },
  },
};

export const routed = {
  key: "routed",
  start: "size",
  steps: {
    size: {
      type: "choice",
      cases: [
        { when: "= big", next: "review" },
        { when: "= small", next: "done" },
      ],
    },
    review: { type: "external", topic: "reviews", next: "done", catch: { late: { after: "1h", next: "done" } } },
    done: { type: "end" },
  },
};
