import type { defineDecimal } from "./guest-decimal.ts";

/**
 * Exact numbers as a script holds them. JavaScript takes every object for true and compares objects by identity, so zero is
 * the number `zero`, and equal amounts are one object. Sent into the sandbox as source text, so it can use nothing from
 * outside itself.
 * @internal Its class cannot be written as a declaration.
 */
export function defineAmounts(Exact: ReturnType<typeof defineDecimal>, zero: number) {
  const known = new Map<string, object>();
  let hasMadeZero = false;

  function amountOf(number: InstanceType<typeof Exact>): object | number {
    const text = number.toString();
    if (!/[1-9]/.test(text)) {
      hasMadeZero = true;
      return zero;
    }
    if (!known.has(text)) known.set(text, Object.setPrototypeOf(new Exact(text), Decimal.prototype));
    return known.get(text) as object;
  }

  function Decimal(number: unknown) {
    const amount = amountOf(new Exact(number).reduced());
    // `new` cannot give a number.
    return new.target && amount === zero ? Object.setPrototypeOf(new Exact(0), Decimal.prototype) : amount;
  }

  const halfUp = 4;
  const methods: Record<string, (own: InstanceType<typeof Exact>, ...given: never[]) => unknown> = {
    add: (own, other) => amountOf(own.add(other).reduced()),
    subtract: (own, other) => amountOf(own.subtract(other).reduced()),
    multiply: (own, other) => amountOf(own.multiply(other).reduced()),
    divide: (own, other, places?: number, rounding = halfUp as number) => {
      if (rounding !== halfUp) throw new RangeError("a Decimal only rounds half up");
      return amountOf(places === undefined ? own.divide(other).reduced() : own.divide(other, places));
    },
    setScale: (own, places, rounding) => methods.divide?.(own, 1 as never, places, rounding),
    compareTo: (own, other) => own.compareTo(other),
    equals: (own, other) => own.equals(other),
    doubleValue: (own) => own.doubleValue(),
  };
  Object.setPrototypeOf(Decimal.prototype, Exact.prototype);
  Object.defineProperty(Decimal.prototype, "toFixed", {
    value(this: object, places?: number) {
      return new Exact(this).toFixed(places);
    },
  });
  for (const [name, method] of Object.entries(methods)) {
    function value(this: unknown, ...given: never[]) {
      return method(new Exact(this), ...given);
    }
    for (const prototype of [Decimal.prototype, Number.prototype])
      Object.defineProperty(prototype, name, { value, writable: true, configurable: true });
  }

  return {
    Decimal,
    isAmount: (value: unknown) => value instanceof Exact || (Object.is(zero, -0) && Object.is(value, -0)),
    hasMadeZero: () => hasMadeZero,
  };
}
