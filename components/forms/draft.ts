import type { Field } from "@/engine/forms/field.ts";
import type { Json } from "@/engine/variables/json.ts";
import type { Named } from "@/server/directory/names.ts";
import { asPerson, type Choice } from "./directory-picker.tsx";

/** A form while it is filled in. Numbers stay as typed, for the server to read exactly. */
export type Draft = { [name: string]: Entry };
export type Entry = string | string[] | Choice[] | Draft;

export function draftOf(fields: Field[], values: Record<string, Json> = {}, people: Named[] = []): Draft {
  const person = (id: Json) =>
    asPerson(people.find((each) => each.id === id) ?? { id: String(id), name: String(id), known: false });
  const entryOf = (field: Field): Entry => {
    const value = (Object.hasOwn(values, field.name) ? values[field.name] : null) ?? field.initial ?? null;
    const items = value === null ? [] : Array.isArray(value) ? value : [value];
    if (field.fields)
      return draftOf(field.fields, typeof value === "object" && value ? (value as Record<string, Json>) : {}, people);
    if (field.type === "person" || field.type === "people") return items.map(person);
    if (field.type === "list") return items.map(String);
    return field.type === "date" ? String(value ?? "").slice(0, 10) : String(value ?? "");
  };
  return Object.fromEntries(fields.map((field) => [field.name, entryOf(field)]));
}

export function valuesOf(fields: Field[], draft: Draft): Record<string, Json> {
  const jsonOf = ({ name, type, fields: parts }: Field): Json => {
    const entry = draft[name];
    if (parts) return valuesOf(parts, entry as Draft);
    if (type === "people") return (entry as Choice[]).map(({ id }) => id);
    return type === "person" ? ((entry as Choice[])[0]?.id ?? null) : (entry as Json);
  };
  return Object.fromEntries(fields.map((field) => [field.name, jsonOf(field)]));
}
