import fc from "fast-check";
import { version } from "uuid";
import { expect, onTestFinished, test, vi } from "vitest";
import { newId } from "../../../engine/base/ids.ts";
import { canonicalJson } from "../../../engine/base/json.ts";

test("ids are version 7 UUIDs that keep rising while the clock stands still or goes back", () => {
  const now = vi.spyOn(Date, "now");
  onTestFinished(() => now.mockRestore());
  const ids = [2e12, 1e12, 2e12 + 1, 3e12].flatMap((time) => {
    now.mockReturnValue(time);
    return Array.from({ length: 5000 }, newId);
  });
  // The random half is left out, so that it cannot make up for a counter that repeats.
  const heads = ids.map((id) => id.slice(0, 18));
  expect(heads).toEqual([...new Set(heads)].sort());
  expect(new Set(ids.map(version))).toEqual(new Set([7]));
});

test("canonical text spells every key and plain value as JSON.stringify does", () => {
  const text = fc.oneof(fc.string({ unit: "binary-ascii" }), fc.string({ unit: "binary" }), fc.constant("\ud800"));
  fc.assert(
    fc.property(text, fc.oneof(text, fc.double(), fc.boolean(), fc.constant(null)), (key, value) => {
      expect(canonicalJson({ [key]: [value] })).toBe(JSON.stringify({ [key]: [value] }));
    }),
    { numRuns: 1000 },
  );
  expect(canonicalJson({ b: 1, a: undefined, 10: 2, 9: 3 })).toBe('{"10":2,"9":3,"b":1}');
});
