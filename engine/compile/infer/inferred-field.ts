import { grouped } from "../../base/grouped.ts";
import type { Field } from "../../forms/field.ts";
import { labelFor } from "../../forms/label.ts";
import type { FieldType } from "../../forms/types/index.ts";
import type { Read, Use } from "../../model/reads.ts";

/** The most telling use first. */
const typeOfUse: [Use, FieldType][] = [
  ["people", "people"],
  ["person", "person"],
  ["list", "list"],
  ["date", "date"],
  ["number", "number"],
  ["boolean", "boolean"],
  ["equals", "text"],
];

/** Whether the model would fail, or quietly take another route, without a value. */
export function needsValue(reads: Read[]): boolean {
  return reads.some(({ use }) => use !== "text") && !reads.some(({ use }) => use === "presence");
}

/** Those of a declared field's reads that make it required. One that the model reads with care may be left out. */
export function demanding(reads: Read[]): Read[] {
  const strict = reads.filter(({ isLenient, isPassedOn, use }) => !(isLenient || isPassedOn) || use === "presence");
  return needsValue(strict) ? strict.filter(({ use }) => use !== "text") : [];
}

/** One field for each variable that is read, typed by how it is read. */
export function fieldsFor(reads: Read[]): Field[] {
  return [...grouped(reads, ({ name }) => name)].map(([name, uses]) => fieldFor(name, uses));
}

function fieldFor(name: string, reads: Read[]): Field {
  const field = { name, label: labelFor(name), required: needsValue(reads), editable: true };
  const parts = reads.flatMap(({ path: [part, ...path], ...read }) => (part ? { ...read, name: part, path } : []));
  if (parts.length) return { ...field, type: "object", fields: fieldsFor(parts) };

  const literals = reads.flatMap(({ literal }) => literal ?? []);
  let type = typeOfUse.find(([use]) => reads.some((read) => read.use === use))?.[1] ?? "any";
  if (type === "text" && literals.some((literal) => typeof literal !== "string")) type = "number";
  const options = [...new Set(literals.map(String))].map((value) => ({ value, label: value }));
  return {
    ...field,
    type,
    ...(type === "date" && { isInferred: true }),
    ...(type === "number" && { mayBeMoney: true }),
    required: field.required || type === "people",
    options: options.length ? options : undefined,
  };
}
