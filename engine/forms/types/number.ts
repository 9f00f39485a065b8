import type { DeclaredDescriptor } from "../descriptor.ts";
import { doubtAbout, numberSettings, numberTests, readNumber } from "../numbers.ts";
import { Problem } from "../problem.ts";

export const number: DeclaredDescriptor = {
  settings: numberSettings,
  isColumn: true,
  isNumber: true,
  isAmount: true,
  tests: numberTests,
  read(given, field) {
    const value = readNumber(given, field);
    if (value instanceof Problem) return value;
    const doubt = field.mayBeMoney && doubtAbout(given);
    if (doubt) return doubt;
    return value.isInteger() ? BigInt(value.toFixed()) : value;
  },
};
