import type { Json } from "@/engine/base/json.ts";
import type { Named } from "@/engine/base/named.ts";
import { type Checked, checkForm } from "@/engine/forms/check.ts";
import type { Field } from "@/engine/forms/field.ts";
import { asPerson } from "./directory-picker.tsx";
import { inputOf } from "./inputs/index.ts";
import { itemsOf, partsOf } from "./inputs/input.ts";

type Values = Record<string, Json>;

/** The values that a draft began with. Conditions read those that are not its own fields'. */
const stored = Symbol();
/** Tells a line from the others while those before it come and go. */
export const identity = Symbol();
let drafts = 0;

/** A form while it is filled in: each field's entry, as its input holds it. Lines and objects hold drafts of their own. */
export type Draft = { [name: string]: unknown; [stored]?: Values; [identity]?: number };

/** A value may have any shape: it can come from an integration, or from a draft of an older form. */
export function draftOf(fields: Field[], values: Values = {}, people: Named[] = []): Draft {
  const person = (id: string) => asPerson(people.find((each) => each.id === id) ?? { id, name: id, known: false });
  const entryOf = (field: Field) => {
    const { name, columns } = field;
    const value = (Object.hasOwn(values, name) ? values[name] : null) ?? field.initial ?? null;
    if (field.fields) return draftOf(field.fields, partsOf(value), people);
    if (!columns) return inputOf(field).entryOf(value, field, person);
    const lines = itemsOf(value);
    return (lines.length || !field.required ? lines : [{}]).map((line) => draftOf(columns, partsOf(line), people));
  };
  const entries = fields.filter(({ editable }) => editable).map((field) => [field.name, entryOf(field)]);
  return { ...Object.fromEntries(entries), [stored]: values, [identity]: drafts++ };
}

/** What is sent. Totals are not, because the server works them out. */
export function valuesOf(fields: Field[], draft: Draft): Values {
  const jsonOf = (field: Field): Json => {
    const { name, fields: parts, columns } = field;
    const entry = draft[name];
    if (parts) return valuesOf(parts, entry as Draft);
    if (columns) return (entry as Draft[]).map((line) => valuesOf(columns, line));
    const { sentOf } = inputOf(field);
    return sentOf ? sentOf(entry) : (entry as Json);
  };
  return Object.fromEntries(fields.filter(({ editable }) => editable).map((field) => [field.name, jsonOf(field)]));
}

/** What the server would make of it. */
export function checkDraft(fields: Field[], draft: Draft): Checked {
  const values = draft[stored] ?? {};
  const get = (name: string) => (Object.hasOwn(values, name) ? values[name] : undefined);
  return checkForm(fields, valuesOf(fields, draft), { has: () => false, get });
}
