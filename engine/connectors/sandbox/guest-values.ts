import type { defineDecimal } from "./guest-decimal.ts";
import type { Wire } from "./wire.ts";

/** Sent into the sandbox as source text, so it can use nothing from outside itself. */
export function defineValues(Decimal: ReturnType<typeof defineDecimal>, depthLimit: number) {
  const extend = (prototype: object, methods: object) => {
    for (const [name, value] of Object.entries(methods))
      Object.defineProperty(prototype, name, { value, writable: true, configurable: true });
  };
  const method = <Self>(body: (self: Self, argument: never) => unknown) =>
    function (this: Self, argument: never) {
      return body(this, argument);
    };
  // In the peers a list is Java's, and scripts written for them call these.
  extend(Array.prototype, {
    size: method((list: unknown[]) => list.length),
    isEmpty: method((list: unknown[]) => list.length === 0),
    get: method((list: unknown[], index: number) => list[index]),
    add: Array.prototype.push,
    contains: Array.prototype.includes,
  });
  extend(String.prototype, {
    equals: method((text: string, other: unknown) => `${text}` === other),
    contains: String.prototype.includes,
  });
  extend(BigInt.prototype, { toJSON: method((number: bigint) => `${number}`) });

  function read(wire: Wire): unknown {
    if (wire === null || typeof wire !== "object") return wire;
    if (Array.isArray(wire)) return wire.map(read);
    if ("long" in wire) return BigInt(wire.long);
    if ("decimal" in wire) return new Decimal(wire.decimal);
    if ("date" in wire) return new Date(wire.date);
    return Object.fromEntries(wire.map.map(([key, item]) => [key, read(item)]));
  }

  /** `what` is the value's name in an error. */
  function write(what: string, value: unknown, depth = 0): Wire {
    const refuse = (reason: string) => new TypeError(`${what} cannot be stored: ${reason}`);
    if (depth > depthLimit) throw refuse(`it holds itself, or is nested more than ${depthLimit} deep`);
    if (value === null || value === undefined) return null;
    if (typeof value === "string" || typeof value === "boolean") return value;
    if (typeof value === "bigint") return { long: `${value}` };
    if (value instanceof Decimal) return { decimal: value.toString() };
    if (typeof value === "number" || value instanceof Date) {
      if (!Number.isFinite(Number(value))) throw refuse(`it holds ${value}`);
      return typeof value === "number" ? value : { date: value.getTime() };
    }
    const inner = (item: unknown) => write(what, item, depth + 1);
    if (Array.isArray(value) || value instanceof Set) return Array.from(value, inner);
    if (typeof value !== "object" || value instanceof Promise)
      throw refuse(`it holds a ${value instanceof Promise ? "promise" : typeof value}`);
    const entries = value instanceof Map ? [...value] : Object.entries(value);
    return { map: entries.map(([key, item]) => [`${key}`, inner(item)]) };
  }

  return { read, write };
}
