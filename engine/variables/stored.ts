import { canonicalJson, parseJson } from "./json.ts";
import { Decimal, type TypedValue } from "./value.ts";

/** A value as rows hold it: its type and an exact text. */
export interface StoredValue {
  type: string;
  text: string;
}

export function encode({ type, value }: TypedValue): StoredValue {
  if (type === "Json") return { type, text: canonicalJson(value) };
  if (type === "Date") return { type, text: value.toISOString() };
  return { type, text: value === null ? "" : value.toString() };
}

export function decode({ type, text }: StoredValue): TypedValue {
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
      return { type, value: new Date(text) };
    case "Json":
      return { type, value: parseJson(text) };
    default:
      throw new Error(`A stored variable has the unknown type "${type}".`);
  }
}
