import { Temporal } from "temporal-polyfill";
import { limits } from "../base/limits.ts";
import { Decimal, isDecimal, isMap, type Value } from "../base/value.ts";
import type { Field, FieldProblem, FieldType } from "./field.ts";
import { hasEnding, isAttachment } from "./files.ts";

// How one entry that is not blank becomes a value of its field's type.

export class Problem {
  readonly problem: FieldProblem["problem"];
  readonly limit: string;

  constructor(problem: FieldProblem["problem"], limit: string | number = "") {
    this.problem = problem;
    this.limit = String(limit);
  }
}

type Reader = (given: Value, field: Field) => Value | Problem;

export const isNumber = (given: Value | undefined) =>
  typeof given === "number" || typeof given === "bigint" || isDecimal(given);

export const decimalsOf = (currency: string) =>
  new Intl.NumberFormat("en", { style: "currency", currency }).resolvedOptions().maximumFractionDigits ?? 2;

const text: Reader = (given, { minLength, maxLength }) => {
  if (typeof given !== "string" && !isNumber(given)) return new Problem("not-text");
  const value = String(given);
  if (minLength && value.length < Number(minLength)) return new Problem("too-short", minLength);
  return maxLength && value.length > Number(maxLength) ? new Problem("too-long", maxLength) : value;
};

const numeric: Reader = (given, { type, min, max, currency }) => {
  // Full-width digits are read; grouping commas are not, because 1,234 is a decimal in half the world.
  const written = typeof given === "string" ? given.normalize("NFKC").trim() : undefined;
  if (!isNumber(given) && !/^[+-]?(\d{1,40}(\.\d{0,40})?|\.\d{1,40})$/.test(written ?? ""))
    return new Problem("not-number");
  const value = new Decimal(written ?? String(given));
  if (min && value.lt(min)) return new Problem("too-small", min);
  if (max && value.gt(max)) return new Problem("too-big", max);
  if (type === "money") {
    const decimals = currency ? decimalsOf(currency) : undefined;
    return decimals !== undefined && value.decimalPlaces() > decimals ? new Problem("too-precise", decimals) : value;
  }
  if (value.isInteger()) return BigInt(value.toFixed());
  return type === "integer" ? new Problem("not-integer") : value;
};

const person: Reader = (given, field) => {
  const id = text(given, { ...field, maxLength: String(limits.idLength) });
  return typeof id === "string" ? id.trim() || new Problem("required") : id;
};

const isDay = (given: Value | undefined): given is string =>
  typeof given === "string" && /^\d{4}-\d\d-\d\d$/.test(given);

function date(given: Value): Date | Problem {
  if (given instanceof Date) return given;
  try {
    return new Date(Temporal.Instant.from(isDay(given) ? `${given}T00:00Z` : String(given)).epochMilliseconds);
  } catch {
    return new Problem("not-date");
  }
}

/** `days` counts both ends, and is never taken from the sender. */
const dateRange: Reader = (given, { max }) => {
  const { start, end } = isMap(given) ? given : {};
  if (!isDay(start) || !isDay(end) || [start, end].some((day) => date(day) instanceof Problem))
    return new Problem("not-date-range");
  const days = Temporal.PlainDate.from(start).until(end).days + 1;
  if (days < 1) return new Problem("ends-before-start");
  return max && days > Number(max) ? new Problem("too-many-days", max) : { start, end, days };
};

function list(given: Value, most: number): Value[] | Problem {
  if (!Array.isArray(given)) return new Problem("not-list");
  return given.length > most ? new Problem("too-many", most) : given;
}

/** Whose they are is checked when they are stored. */
const files: Reader = (given, { accept, max }) => {
  const sent = list(given, Number(max ?? limits.filesInField));
  if (sent instanceof Problem) return sent;
  if (!sent.every(isAttachment)) return new Problem("not-file");
  if (accept && !sent.every(({ name }) => hasEnding(name, accept)))
    return new Problem("wrong-file-type", accept.join(", "));
  return sent.map(({ id, name, size, sha256 }) => ({ id, name, size, sha256 }));
};

export const readers: Record<FieldType, Reader> = {
  text,
  "long-text": text,
  integer: numeric,
  number: numeric,
  money: numeric,
  person,
  date,
  "date-range": dateRange,
  files,
  lines: (given, { max }) => list(given, Number(max ?? limits.lines)),
  any: (given) => given,
  list: (given) => (Array.isArray(given) ? given : new Problem("not-list")),
  object: (given) => (isMap(given) ? given : new Problem("not-object")),
  boolean(given) {
    const value = typeof given === "string" || typeof given === "boolean" ? String(given) : "";
    return value === "true" || value === "false" ? value === "true" : new Problem("not-boolean");
  },
  choice(given, field) {
    const value = text(typeof given === "boolean" ? String(given) : given, field);
    const values = field.options?.map((option) => option.value);
    return !values || values.some((each) => each === value) ? value : new Problem("not-option", values.join(", "));
  },
  people(given, field) {
    if (!Array.isArray(given)) return new Problem("not-list");
    if (given.length > limits.instances) return new Problem("too-long", limits.instances);
    const people = given.map((each) => person(each, field));
    return people.find((each) => each instanceof Problem) ?? (people as Value[]);
  },
};
