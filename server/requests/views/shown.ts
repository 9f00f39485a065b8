import type { Namer } from "../../../engine/base/named.ts";
import { isDecimal, type TypedValue, type Value } from "../../../engine/base/value.ts";
import type { Field } from "../../../engine/forms/field.ts";
import { labelFor } from "../../../engine/forms/label.ts";
import type { Shown, ShownField } from "../../../engine/forms/shown.ts";
import { mostShown, notShownOf, shownDate } from "../../../engine/forms/shown.ts";
import { typeOf } from "../../../engine/forms/types/index.ts";
import { isFile } from "./integration-files.ts";

/** The people whose names are needed to show a value. */
export function peopleIn(field: Field | undefined, value: Value = null): string[] {
  if (!field) return [];
  const { people, parts } = typeOf(field);
  return [...(people?.(value) ?? []), ...(parts?.(value, field, mostShown) ?? []).flatMap((part) => peopleIn(...part))];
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
  const part = (inner: Field, value: Value) => shownField(inner.name, inner, { value }, person);
  return (field && typeOf(field).show?.(value, field, { person, part })) ?? shownByShape(field, value, person);
}

function shownByShape(field: Field | undefined, value: NonNullable<Value>, person: Namer): Shown {
  if (typeof value === "boolean") return { kind: "boolean", value };
  if (typeof value === "string")
    return { kind: "text", text: field?.options?.find((option) => option.value === value)?.label ?? value };
  if (value instanceof Date) return shownDate(value);
  if (Array.isArray(value))
    return {
      kind: "list",
      items: value.slice(0, mostShown).map((item) => shown(undefined, item, person)),
      more: notShownOf(value),
    };
  if (typeof value !== "object" || isDecimal(value)) {
    return {
      kind: "number",
      digits: value.toString(),
      money: Boolean(field && typeOf(field).isMoney),
      currency: field?.currency,
    };
  }
  const partOf = (name: string) => field?.fields?.find((part) => part.name === name);
  return {
    kind: "object",
    fields: Object.entries(value).map(([name, part]) => shownField(name, partOf(name), { value: part }, person)),
  };
}
