import fc from "fast-check";
import { v7 } from "uuid";
import { expect, onTestFinished, test, vi } from "vitest";
import { newId } from "../../../engine/base/ids.ts";
import { canonicalJson } from "../../../engine/base/json.ts";

test("ids come after those of the first release, and keep rising while the clock stands still or goes back", () => {
  const now = vi.spyOn(Date, "now");
  onTestFinished(() => now.mockRestore());
  const ids = [2e12, 1e12, 2e12 + 1, 3e12].flatMap((time) => {
    now.mockReturnValue(time);
    return Array.from({ length: 5000 }, newId);
  });
  const all = [v7({ msecs: 4e12 }), ...ids];
  expect(all).toEqual([...new Set(all)].sort());
  expect(ids.filter((id) => !/^[\da-v]{20}$/.test(id))).toEqual([]);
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
