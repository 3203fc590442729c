import fc from "fast-check";

const some = { requiredKeys: [], noNullPrototype: true };
const few = fc.constantFrom("a", "b");
const mapOf = (values: fc.Arbitrary<unknown>) => fc.dictionary(few, values, { noNullPrototype: true });

const step = fc.record(
  {
    next: few,
    branches: fc.array(few, { maxLength: 2 }),
    cases: fc.array(fc.record({ when: few, next: few }, some), { maxLength: 3 }),
    catch: mapOf(fc.record({ after: few, next: few }, some)),
    set: mapOf(fc.oneof(few, fc.constant(null), mapOf(few))),
    retry: fc.record({ delay: few, delays: fc.array(few, { maxLength: 2 }) }, some),
  },
  some,
);

/** Made of so few names that any two overlap. */
export const flows = fc.record({ start: few, steps: mapOf(step) }, some);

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
