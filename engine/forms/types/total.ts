import { Decimal, isMap } from "../../base/value.ts";
import type { ComputedDescriptor } from "../descriptor.ts";
import { numberTests, storedNumber } from "../numbers.ts";
import { bounds, fieldName } from "../settings.ts";

/** The sum of a column of earlier lines. It has that column's type and currency. */
export const total: ComputedDescriptor<{ of: string; column: string }> = {
  settings: { ...bounds, of: fieldName, column: fieldName },
  isColumn: false,
  isNumber: true,
  tests: numberTests,
  resolve({ of, column, ...others }, { earlier, isNumber, fail }) {
    const summed = earlier.get(of)?.columns?.find(({ name }) => name === column);
    if (!summed || !isNumber(summed)) fail("must be the total of a number in earlier lines");
    return { ...others, type: summed?.type ?? "any", currency: summed?.currency, total: { of, column } };
  },
  sources: (field) => (field.total ? [field.total.of] : []),
  workOut({ total: summed }, get) {
    const lines = summed && get(summed.of);
    if (!summed || lines === undefined) return undefined;
    const cells = Array.isArray(lines) ? lines.filter(isMap).map((line) => storedNumber(line[summed.column]) ?? 0) : [];
    return Decimal.sum(0, ...cells);
  },
};
