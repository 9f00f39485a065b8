import type { Value } from "../../base/value.ts";
import type { DeclaredDescriptor } from "../descriptor.ts";
import type { Field } from "../field.ts";
import { doubtAbout, isNumber } from "../numbers.ts";
import { Problem, tooLong } from "../problem.ts";
import { countUpTo, initial } from "../settings.ts";

const mostCharacters = 100_000;

export function readText(given: Value, { minLength, maxLength, mayBeMoney }: Field): string | Problem {
  if (typeof given !== "string" && !isNumber(given)) return new Problem("not-text", "must be text");
  const doubt = mayBeMoney && doubtAbout(given);
  if (doubt) return doubt;
  const value = String(given);
  if (minLength && value.length < Number(minLength))
    return new Problem("too-short", "has fewer characters than", minLength);
  return maxLength && value.length > Number(maxLength) ? tooLong(maxLength) : value;
}

export const text: DeclaredDescriptor = {
  settings: { initial, maxLength: countUpTo(mostCharacters) },
  limit: { setting: "maxLength", counts: "characters", most: mostCharacters },
  isColumn: true,
  isText: true,
  tests: ["equals", "differs", "contains", "lacks"],
  read: readText,
};
