import { limits } from "./limits.ts";
import { Decimal, isDecimal, isMap, type Value } from "./value.ts";

// As a number, JSON's `5.000` is 5, and its sender may have meant five thousand. Only a form knows how many decimals are
// too many, so the zeros are remembered beside the parsed values, which stay as any other reader expects them.
// Those of `100.0` or `12.5000` are only how a program writes numbers, and are forgotten.

/** As `5.000` or `12.500` does. `1.234` needs its three decimals, so it counts only with `isAnyEnding`. */
export const readsLikeThousands = (written: string, { isAnyEnding = false } = {}) =>
  /^[+-]?[1-9]\d{0,2}\.\d{3}$/.test(written) && (isAnyEnding || written.endsWith("0"));

/** What a parser gives for a number that reads like thousands, until `settle` puts the number in its place. */
export class Padded {
  readonly written: string;
  readonly value: Value;

  constructor(written: string, value: Value) {
    this.written = written;
    this.value = value;
  }
}

const byHolder = new WeakMap<object, Map<string, Padded>>();
const byDecimal = new WeakMap<Decimal, Padded>();

/** Those that are, or may hold, such a number. */
function* entriesOf(value: unknown, padded?: Map<string, Padded>): Generator<[string, Value]> {
  if (!Array.isArray(value) && !isMap(value)) return;
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    const item = (value as Record<string, Value>)[key] as Value;
    if (typeof item === "object" || padded?.has(String(key))) yield [String(key), item];
  }
}

export function settle(parsed: unknown): Value {
  if (parsed instanceof Padded) return parsed.value;
  const holder = parsed as Record<string, Value>;
  for (const [key, item] of entriesOf(parsed)) {
    const value = settle(item);
    if (!(item instanceof Padded)) continue;
    holder[key] = value;
    byHolder.set(holder, (byHolder.get(holder) ?? new Map()).set(key, item));
  }
  return parsed as Value;
}

/** For a form's input. It makes a decimal of each such number, in place, and that carries its zeros through any copy. */
export function keepZeros<Parsed extends Value>(parsed: Parsed, depth = 0): Parsed {
  const holder = parsed as Record<string, Value>;
  for (const [key, item] of depth < limits.jsonDepth ? entriesOf(parsed, byHolder.get(holder)) : []) {
    const padded = byHolder.get(holder)?.get(key);
    if (!padded) keepZeros(item, depth + 1);
    else {
      const decimal = new Decimal(padded.written);
      byDecimal.set(decimal, padded);
      holder[key] = decimal;
    }
  }
  return parsed;
}

/** How a value from `keepZeros` was written, and what it is without them. */
export const paddingOf = (value: Value) => (isDecimal(value) ? byDecimal.get(value) : undefined);
