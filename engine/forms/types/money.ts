import type { DeclaredDescriptor } from "../descriptor.ts";
import { decimalsOf, decimalsWritten, doubtAbout, numberSettings, numberTests, readNumber } from "../numbers.ts";
import { Problem } from "../problem.ts";
import { currency } from "../settings.ts";

export const money: DeclaredDescriptor = {
  settings: { ...numberSettings, currency },
  suggested: { min: "0" },
  isColumn: true,
  isNumber: true,
  isAmount: true,
  isMoney: true,
  tests: numberTests,
  read(given, field) {
    const value = readNumber(given, field);
    if (value instanceof Problem) return value;
    // Another engine's form may name no currency.
    if (!field.currency) return doubtAbout(given) ?? value;
    const decimals = decimalsOf(field.currency);
    return decimalsWritten(given) > decimals ? new Problem("too-precise", "has more decimals than", decimals) : value;
  },
};
