import { Day, dayIfMidnight, isUtcMidnight } from "./day.ts";
import { canonicalJson, parseStored } from "./json.ts";
import { Decimal, type Declared, type TypedValue, typed, type Value } from "./value.ts";

/** A value as rows hold it: its type and an exact text. */
export type StoredValue = {
  type: string;
  text: string;
  declared?: Declared | null;
};

export function encode(value: TypedValue): StoredValue {
  const { type, declared = isMidnightMoment(value) ? { type } : undefined } = value;
  return { type, text: textOf(value), ...(declared && { declared }) };
}

/** A stored date at midnight in UTC is a day, unless it is declared. */
const isMidnightMoment = ({ value }: TypedValue) =>
  value instanceof Date && !(value instanceof Day) && isUtcMidnight(value);

function textOf({ type, value, source }: TypedValue): string {
  if (type === "Json") return source ?? canonicalJson(value);
  if (type === "Date") return value.toISOString();
  return value === null ? "" : value.toString();
}

export function decode(stored: StoredValue): TypedValue {
  const { type, text, declared } = stored;
  return declared ? { ...plain(stored), declared, ...(type === "Json" && { source: text }) } : plain(stored);
}

function plain({ type, text, declared }: StoredValue): TypedValue {
  switch (type) {
    case "Null":
      return { type, value: null };
    case "Boolean":
      return { type, value: text === "true" };
    case "String":
      return { type, value: text };
    case "Integer":
    case "Double":
      return { type, value: Number(text) };
    case "Long":
      return { type, value: BigInt(text) };
    case "Decimal":
      return { type, value: new Decimal(text) };
    case "Date":
      return { type, value: declared ? new Date(text) : dayIfMidnight(new Date(text)) };
    case "Json":
      return { type, value: parseStored(text) };
    default:
      throw new Error(`A stored variable has the unknown type "${type}".`);
  }
}

/** A plugin that changes a list it was given must not change a variable behind the engine's back. */
export const copyOf = (name: string, value: unknown): Value => decode(encode(typed(name, value))).value;
