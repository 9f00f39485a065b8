/**
 * Sent into the sandbox as source text, so it can use nothing from outside itself.
 * @internal Its class cannot be written as a declaration.
 */
export function defineDecimal() {
  const ten = (power: number) => 10n ** BigInt(power);
  const size = (number: bigint) => (number < 0n ? -number : number);

  /** Halves go away from zero, as they do in accounts. */
  function rounded(dividend: bigint, divisor: bigint): bigint {
    const quotient = (2n * size(dividend) + size(divisor)) / (2n * size(divisor));
    return dividend < 0n === divisor < 0n ? quotient : -quotient;
  }

  /** An exact number, with the method names of Java's BigDecimal, which scripts from other engines call. */
  return class Decimal {
    readonly #units: bigint;
    readonly #scale: number;

    constructor(number: unknown) {
      const [, whole, fraction = "", exponent = 0] =
        /^([+-]?\d+)(?:\.(\d+))?(?:e([+-]?\d{1,3}))?$/i.exec(`${number}`) ?? [];
      if (whole === undefined) throw new TypeError(`"${number}" is not a number`);
      const scale = fraction.length - Number(exponent);
      this.#units = BigInt(whole + fraction) * ten(Math.max(0, -scale));
      this.#scale = Math.max(0, scale);
    }

    static #of(units: bigint, scale: number): Decimal {
      return new Decimal(`${units}e${-scale}`);
    }

    /** Without zeros at the end of its fraction, so that equal numbers have one text. */
    reduced(): Decimal {
      return new Decimal(this.#scale ? this.toString().replace(/\.?0+$/, "") : this);
    }

    add(number: unknown): Decimal {
      const other = new Decimal(number);
      const scale = Math.max(this.#scale, other.#scale);
      return Decimal.#of(this.#units * ten(scale - this.#scale) + other.#units * ten(scale - other.#scale), scale);
    }

    subtract(number: unknown): Decimal {
      return this.add(new Decimal(number).multiply(-1));
    }

    multiply(number: unknown): Decimal {
      const other = new Decimal(number);
      return Decimal.#of(this.#units * other.#units, this.#scale + other.#scale);
    }

    divide(number: unknown, places = 20): Decimal {
      if (!Number.isInteger(places) || places < 0) throw new RangeError(`${places} is not a number of places`);
      const other = new Decimal(number);
      return Decimal.#of(rounded(this.#units * ten(other.#scale + places), other.#units * ten(this.#scale)), places);
    }

    setScale(places: number): Decimal {
      return this.divide(1, places);
    }

    compareTo(number: unknown): number {
      return Math.sign(Number(this.subtract(number).#units));
    }

    equals(number: unknown): boolean {
      return this.compareTo(number) === 0;
    }

    toFixed(places = 0): string {
      return this.setScale(places).toString();
    }

    doubleValue(): number {
      return Number(this.toString());
    }

    toString(): string {
      const digits = `${size(this.#units)}`.padStart(this.#scale + 1, "0");
      const point = digits.length - this.#scale;
      return `${this.#units < 0n ? "-" : ""}${digits.slice(0, point)}${this.#scale ? "." : ""}${digits.slice(point)}`;
    }

    toJSON(): string {
      return this.toString();
    }

    [Symbol.toPrimitive](hint: string): string | number {
      if (hint === "string") return this.toString();
      const number = this.doubleValue();
      // `+` may be joining text, where digits would be dropped unseen.
      if (hint === "default" && !this.equals(number))
        throw new RangeError(`${this} has too many digits for + or ==. Use add(), equals() or toString()`);
      return number;
    }
  };
}
