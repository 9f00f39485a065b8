import type { DeclaredDescriptor } from "../descriptor.ts";
import { decimalsWritten, numberSettings, numberTests, readNumber } from "../numbers.ts";
import { Problem } from "../problem.ts";

export const integer: DeclaredDescriptor = {
  settings: numberSettings,
  isColumn: true,
  isNumber: true,
  decimals: 0,
  tests: numberTests,
  read(given, field) {
    const value = readNumber(given, field);
    if (value instanceof Problem) return value;
    if (decimalsWritten(given)) return new Problem("not-integer", "must be a whole number, written with no point");
    return BigInt(value.toFixed());
  },
};
