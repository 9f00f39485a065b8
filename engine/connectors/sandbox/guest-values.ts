import type { defineAmounts } from "./guest-amounts.ts";
import type { Wire } from "./wire.ts";

/**
 * Sent into the sandbox as source text, so it can use nothing from outside itself.
 * @internal
 */
export function defineValues({ Decimal, isAmount }: ReturnType<typeof defineAmounts>, depthLimit: number) {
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
    add(this: unknown[], ...given: unknown[]) {
      // Java's add(index, item) inserts.
      const [index, item] = given;
      if (given.length !== 2 || typeof index !== "number") return this.push(...given);
      if (!(index >= 0 && index <= this.length)) throw new RangeError(`the list has no place ${index}`);
      return void this.splice(index, 0, item);
    },
    addAll: method((list: unknown[], items: unknown[]) => list.push(...items)),
    contains: Array.prototype.includes,
  });
  extend(String.prototype, {
    equals: method((text: string, other: unknown) => `${text}` === other),
    contains: String.prototype.includes,
  });
  extend(BigInt.prototype, { toJSON: method((number: bigint) => `${number}`) });

  /** A form's date: the start of its day in the installation's zone, and as text the same day at midnight in UTC. */
  class Day extends Date {
    get isStillDay(): boolean {
      return +this === +new Date(this.getFullYear(), this.getMonth(), this.getDate());
    }

    override toISOString(): string {
      const day = Date.UTC(this.getFullYear(), this.getMonth(), this.getDate());
      return new Date(this.isStillDay ? day : +this).toISOString();
    }
  }

  function read(wire: Wire): unknown {
    if (wire === null || typeof wire !== "object") return wire;
    if (Array.isArray(wire)) return wire.map(read);
    if ("long" in wire) return BigInt(wire.long);
    if ("decimal" in wire) return Decimal(wire.decimal);
    if ("day" in wire) return new Day(`${wire.day}T00:00`);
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
    if (isAmount(value)) return { decimal: `${value}` };
    if (value instanceof Day && value.isStillDay) return { day: value.toISOString().slice(0, 10) };
    if (typeof value === "number" || value instanceof Date) {
      if (!Number.isFinite(Number(value))) throw refuse(`it holds ${value}`);
      return typeof value === "number" ? value : { date: value.getTime() };
    }
    const inner = (item: unknown) => write(what, item, depth + 1);
    if (Array.isArray(value) || value instanceof Set) return Array.from(value, inner);
    // Any other kind, such as an Error or a RegExp, would be stored as an empty map.
    const kind = Object.prototype.toString.call(value).slice(8, -1);
    if (kind !== "Object" && kind !== "Map") throw refuse(`it holds a value of the type ${kind}`);
    const entries = value instanceof Map ? [...value] : Object.entries(value);
    return { map: entries.map(([key, item]) => [`${key}`, inner(item)]) };
  }

  return { read, write };
}
