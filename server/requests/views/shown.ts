import { limits } from "../../../engine/base/limits.ts";
import type { Namer } from "../../../engine/base/named.ts";
import { isDecimal, isMap, type TypedValue, type Value, type ValueMap } from "../../../engine/base/value.ts";
import { labelFor } from "../../../engine/compile/infer/inferred-field.ts";
import type { Field } from "../../../engine/forms/field.ts";
import { isAttachment } from "../../../engine/forms/files.ts";
import type { Shown, ShownField } from "../../../engine/forms/shown.ts";
import { isFile } from "./integration-files.ts";

const mostItems = limits.lines;
const dayMs = 86_400_000;

export function peopleIn(field: Field | undefined, value: Value | undefined): string[] {
  if (field?.fields && isMap(value)) return field.fields.flatMap((part) => peopleIn(part, value[part.name]));
  const columns = field?.columns;
  if (columns && Array.isArray(value)) {
    const lines = value.slice(0, mostItems).filter(isMap);
    return lines.flatMap((line) => columns.flatMap((column) => peopleIn(column, line[column.name])));
  }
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
  const structured = field && shownAsDeclared(field, value, person);
  if (structured) return structured;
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

/** Undefined for a value of another shape, which an integration may have set. That is then shown as it is. */
function shownAsDeclared(field: Field, value: Value, person: Namer): Shown | undefined {
  const { type, columns } = field;
  // Inside lines, a date is stored as text.
  const date = type === "date" && dateIn(value);
  if (date) return shown(undefined, date, person);
  if (type === "date-range" && isMap(value)) {
    const [start, end] = [dateIn(value.start), dateIn(value.end)];
    return start && end && { kind: "date-range", start, end, days: Math.round((+end - +start) / dayMs) + 1 };
  }
  if (!Array.isArray(value)) return undefined;
  if (type === "files" && value.every(isAttachment)) return { kind: "files", files: value };
  if (!columns || !value.every(isMap)) return undefined;
  const cellsOf = (line: ValueMap) =>
    columns.map((column) => shownField(column.name, column, { value: line[column.name] ?? null }, person));
  return { kind: "lines", lines: value.slice(0, mostItems).map(cellsOf), more: Math.max(0, value.length - mostItems) };
}

function dateIn(value: Value | undefined): Date | undefined {
  const isDate =
    typeof value === "string" && /^\d{4}-\d\d-\d\d(T[\d:.]+Z)?$/.test(value) && !Number.isNaN(Date.parse(value));
  return isDate ? new Date(value) : undefined;
}
