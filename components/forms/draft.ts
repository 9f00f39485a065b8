import type { Json } from "@/engine/base/json.ts";
import type { Named } from "@/engine/base/named.ts";
import { type Checked, checkForm } from "@/engine/forms/check.ts";
import type { Field } from "@/engine/forms/field.ts";
import { type Attachment, attachmentsIn } from "@/engine/forms/files.ts";
import { asPerson, type Choice } from "./directory-picker.tsx";

type Values = Record<string, Json>;

/** The values that a draft began with. Conditions read those that are not its own fields'. */
const stored = Symbol();
/** Tells a line from the others while those before it come and go. */
export const identity = Symbol();
let drafts = 0;

/** A form while it is filled in. Numbers stay as typed, so that they are read exactly. */
export type Draft = { [name: string]: Entry; [stored]?: Values; [identity]?: number };
export type Entry = string | string[] | Choice[] | Attachment[] | Draft | Draft[];

const partsOf = (value: Json): Values => (typeof value === "object" && value && !Array.isArray(value) ? value : {});
const textOf = (value: Json = null) => (typeof value === "object" ? "" : String(value));

/** A value may have any shape: it can come from an integration, or from a draft of an older form. */
export function draftOf(fields: Field[], values: Values = {}, people: Named[] = []): Draft {
  const person = (id: string) => asPerson(people.find((each) => each.id === id) ?? { id, name: id, known: false });
  const entryOf = (field: Field): Entry => {
    const { name, type, columns } = field;
    const value = (Object.hasOwn(values, name) ? values[name] : null) ?? field.initial ?? null;
    const items = value === null || value === "" ? [] : Array.isArray(value) ? value : [value];
    if (field.fields) return draftOf(field.fields, partsOf(value), people);
    if (columns)
      return (items.length || !field.required ? items : [{}]).map((line) => draftOf(columns, partsOf(line), people));
    if (type === "files") return attachmentsIn(field, value);
    if (type === "date-range") return { start: textOf(partsOf(value).start), end: textOf(partsOf(value).end) };
    if (type === "person" || type === "people") return items.map(String).map(person);
    if (type === "list") return items.map(String);
    return type === "date" ? textOf(value).slice(0, 10) : String(value ?? "");
  };
  const entries = fields.filter(({ editable }) => editable).map((field) => [field.name, entryOf(field)]);
  return { ...Object.fromEntries(entries), [stored]: values, [identity]: drafts++ };
}

/** What is sent. Totals are not, because the server works them out. */
export function valuesOf(fields: Field[], draft: Draft): Values {
  const jsonOf = ({ name, type, fields: parts, columns }: Field): Json => {
    const entry = draft[name];
    if (parts) return valuesOf(parts, entry as Draft);
    if (columns) return (entry as Draft[]).map((line) => valuesOf(columns, line));
    if (type === "people") return (entry as Choice[]).map(({ id }) => id);
    return type === "person" ? ((entry as Choice[])[0]?.id ?? null) : (entry as Json);
  };
  return Object.fromEntries(fields.filter(({ editable }) => editable).map((field) => [field.name, jsonOf(field)]));
}

/** What the server would make of it. */
export function checkDraft(fields: Field[], draft: Draft): Checked {
  const values = draft[stored] ?? {};
  const get = (name: string) => (Object.hasOwn(values, name) ? values[name] : undefined);
  return checkForm(fields, valuesOf(fields, draft), { has: () => false, get });
}
