import fc from "fast-check";

const some = { requiredKeys: [], noNullPrototype: true };
const few = fc.constantFrom("a", "b");
const mapOf = (values: fc.Arbitrary<unknown>) => fc.dictionary(few, values, { minKeys: 1, noNullPrototype: true });

const step = fc.record(
  { next: few, branches: fc.array(few, { maxLength: 2 }), catch: mapOf(fc.record({ after: few }, some)) },
  some,
);

/** Made of so few names that any two overlap. */
export const flows = fc.record({ start: few, steps: mapOf(step) }, some);
