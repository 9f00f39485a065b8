import { z } from "zod";
import type { DeclaredDescriptor } from "../descriptor.ts";
import { decimalsOf, numberSettings, numberTests, readNumber } from "../numbers.ts";
import { Problem } from "../problem.ts";

export const money: DeclaredDescriptor = {
  settings: { ...numberSettings, currency: z.string().regex(/^[A-Z]{3}$/) },
  suggested: { min: "0" },
  isColumn: true,
  isNumber: true,
  isAmount: true,
  isMoney: true,
  tests: numberTests,
  read(given, field) {
    const value = readNumber(given, field);
    // Another engine's form may name no currency.
    if (value instanceof Problem || !field.currency) return value;
    const decimals = decimalsOf(field.currency);
    return value.decimalPlaces() > decimals ? new Problem("too-precise", "has more decimals than", decimals) : value;
  },
};
