import type { Field } from "../../engine/forms/field.ts";
import { labelFor } from "../../engine/forms/inferred-field.ts";
import { isDecimal, isMap, type TypedValue, type Value } from "../../engine/variables/value.ts";
import type { Named, Namer } from "../directory/names.ts";
import { isFile } from "./files.ts";

/** A value as a page shows it. Numbers stay text, so that no digit is lost on the way. */
export type Shown =
  | { kind: "empty" }
  | { kind: "text"; text: string }
  | { kind: "number"; digits: string; money: boolean; currency?: string }
  | { kind: "file"; name?: string }
  | { kind: "boolean"; value: boolean }
  | { kind: "date"; date: Date; hasTime: boolean }
  | { kind: "people"; people: Named[]; more: number }
  | { kind: "list"; items: Shown[]; more: number }
  | { kind: "object"; fields: ShownField[] };

export interface ShownField {
  name: string;
  label: string;
  value: Shown;
}

const mostItems = 200;
const dayMs = 86_400_000;

export function peopleIn(field: Field | undefined, value: Value | undefined): string[] {
  if (field?.fields && isMap(value)) return field.fields.flatMap((part) => peopleIn(part, value[part.name]));
  const namesPeople = field?.type === "person" || field?.type === "people";
  return namesPeople && value ? [value].flat().slice(0, mostItems).map(String) : [];
}

export function shownField(
  name: string,
  field: Field | undefined,
  { value, declared }: { value: Value; declared?: TypedValue["declared"] },
  person: Namer,
): ShownField {
  const label = field?.label ?? labelFor(name);
  if (isFile(declared) && value !== null)
    return { name, label, value: { kind: "file", name: declared.info?.filename } };
  return { name, label, value: shown(field, value, person) };
}

function shown(field: Field | undefined, value: Value, person: Namer): Shown {
  if (value === null || value === "") return { kind: "empty" };
  const more = Array.isArray(value) ? Math.max(0, value.length - mostItems) : 0;
  if (field?.type === "person" || field?.type === "people")
    return { kind: "people", people: peopleIn(field, value).map(person), more };
  if (typeof value === "boolean") return { kind: "boolean", value };
  if (typeof value === "string")
    return { kind: "text", text: field?.options?.find((option) => option.value === value)?.label ?? value };
  if (value instanceof Date) return { kind: "date", date: value, hasTime: value.getTime() % dayMs !== 0 };
  if (Array.isArray(value))
    return { kind: "list", items: value.slice(0, mostItems).map((item) => shown(undefined, item, person)), more };
  if (typeof value !== "object" || isDecimal(value)) {
    return { kind: "number", digits: value.toString(), money: field?.type === "money", currency: field?.currency };
  }
  const partOf = (name: string) => field?.fields?.find((part) => part.name === name);
  return {
    kind: "object",
    fields: Object.entries(value).map(([name, part]) => shownField(name, partOf(name), { value: part }, person)),
  };
}
