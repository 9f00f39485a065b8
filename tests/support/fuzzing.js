import fc from "fast-check";

/** SEED and RUNS make a longer search. */
export const search = (runs) => ({
  seed: Number(process.env.SEED ?? 8),
  numRuns: runs * Number(process.env.RUNS ?? 1),
  endOnFailure: true,
});

const length = fc.oneof(fc.integer({ min: 1, max: 20 }), fc.constantFrom(99, 100, 101, 309, 399, 401, 5000));
const digits = fc
  .tuple(fc.stringMatching(/^[0-9]{1,20}$/), fc.constantFrom("0", "9"), length)
  .map(([first, rest, size]) => first.padEnd(size, rest).slice(0, size));
const exponent = fc.oneof(
  fc.integer({ min: 0, max: 120 }),
  fc.constantFrom(308, 309, 324, 399, 999, 1000, 999_999_999, 9e15, "9".repeat(30)),
);
const orNone = (part) => fc.option(part, { nil: "", freq: 2 });

/** Numbers as JSON writes them, many of them near or far past a limit. */
export const numeral = fc
  .tuple(
    fc.constantFrom("", "", "-"),
    digits.map((whole) => whole.replace(/^0+(?=\d)/, "")),
    orNone(digits.map((fraction) => `.${fraction}`)),
    orNone(fc.tuple(fc.constantFrom("e", "E+", "e-"), exponent).map((parts) => parts.join(""))),
  )
  .map((parts) => parts.join(""));
