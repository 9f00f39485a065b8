import { Temporal } from "temporal-polyfill";
import { limits } from "../limits.ts";
import { Refusal } from "../refusal.ts";
import { Decimal, isDecimal, isMap, type TypedValue, typed, type Value, type ValueMap } from "../variables/value.ts";
import type { Field, FieldProblem, FieldType } from "./field.ts";

const wording: Record<FieldProblem["problem"], string> = {
  unknown: "is an unknown variable here: this form cannot set it",
  required: "is required",
  "not-text": "must be text",
  "not-integer": "must be a whole number",
  "not-number": "must be a number, written like 1234.56",
  "not-boolean": "must be true or false",
  "not-date": "must be a date, written like 2025-03-01",
  "not-option": "must be one of",
  "not-list": "must be a list",
  "not-object": "must be an object",
  "too-precise": "has more decimals than",
  "too-small": "must be at least",
  "too-big": "must be at most",
  "too-short": "has fewer characters than",
  "too-long": "is longer than",
};

class Problem {
  readonly problem: FieldProblem["problem"];
  readonly limit: string;

  constructor(problem: FieldProblem["problem"], limit: string | number = "") {
    this.problem = problem;
    this.limit = String(limit);
  }
}

/**
 * Checks what a person sent against a form and gives each value its field's type. A field that is left out keeps the
 * value that `has` reports, or else becomes its default or null.
 */
export function readSubmission(
  form: Field[],
  input: ValueMap,
  has: (name: string) => boolean,
): Map<string, TypedValue> {
  const fields = form.filter(({ editable }) => editable);
  const problems: FieldProblem[] = Object.keys(input)
    .filter((name) => !fields.some((field) => field.name === name))
    .map((field) => ({ field, problem: "unknown", limit: "" }));
  // Refuses what cannot be stored before any of it is converted.
  for (const [name, value] of Object.entries(input)) typed(name, value);
  const values = readFields(
    fields.filter(({ name }) => Object.hasOwn(input, name) || !has(name)),
    input,
    "",
    problems,
  );
  if (problems.length) {
    const reasons = problems.map(({ field, problem, limit }) => `"${field}" ${wording[problem]} ${limit}`.trim());
    throw new Refusal("invalid-form", `${reasons.join("; ")}.`, { problems });
  }
  return new Map(values.map(([name, value]) => [name, typed(name, value)]));
}

function readFields(fields: Field[], input: ValueMap, prefix: string, problems: FieldProblem[]): [string, Value][] {
  return fields.map((field) => {
    const given = (Object.hasOwn(input, field.name) ? input[field.name] : field.initial) ?? null;
    const blank = given === null || (typeof given === "string" ? !given.trim() : Array.isArray(given) && !given.length);
    let value = blank ? null : readers[field.type](given, field);
    if (value === null && field.required) value = new Problem("required");
    if (value instanceof Problem) {
      problems.push({ field: prefix + field.name, ...value });
      return [field.name, null];
    }
    if (!field.fields || !isMap(value)) return [field.name, value];
    const parts = readFields(field.fields, value, `${prefix}${field.name}.`, problems);
    return [field.name, { ...value, ...Object.fromEntries(parts) }];
  });
}

type Reader = (given: Value, field: Field) => Value | Problem;

const isNumber = (given: Value) => typeof given === "number" || typeof given === "bigint" || isDecimal(given);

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
    const format = currency && new Intl.NumberFormat("en", { style: "currency", currency }).resolvedOptions();
    const decimals = format ? format.maximumFractionDigits : undefined;
    return decimals !== undefined && value.decimalPlaces() > decimals ? new Problem("too-precise", decimals) : value;
  }
  if (value.isInteger()) return BigInt(value.toFixed());
  return type === "integer" ? new Problem("not-integer") : value;
};

const person: Reader = (given, field) => {
  const id = text(given, { ...field, maxLength: String(limits.idLength) });
  return typeof id === "string" ? id.trim() || new Problem("required") : id;
};

const readers: Record<FieldType, Reader> = {
  text,
  "long-text": text,
  integer: numeric,
  number: numeric,
  money: numeric,
  person,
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
  date(given) {
    if (given instanceof Date) return given;
    try {
      const instant = /^\d{4}-\d\d-\d\d$/.test(String(given)) ? `${given}T00:00Z` : String(given);
      return new Date(Temporal.Instant.from(instant).epochMilliseconds);
    } catch {
      return new Problem("not-date");
    }
  },
};
