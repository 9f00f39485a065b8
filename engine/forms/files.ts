import type { Value } from "../base/value.ts";
import type { Field } from "./field.ts";
import type { Attachment } from "./types/files.ts";
import { typeOf } from "./types/index.ts";

/** Whether the field itself takes uploads. */
export const takesFiles = (field: Field) => Boolean(typeOf(field).files);

/** The field's own uploads, and those of the fields inside it. */
export function attachmentsIn(field: Field, value: Value = null): Attachment[] {
  const { files, parts } = typeOf(field);
  return [...(files?.(value) ?? []), ...(parts?.(value, field) ?? []).flatMap((part) => attachmentsIn(...part))];
}

/** For a trial, which stores nothing, and a schedule, whose runs cannot share a file. */
export const withoutUploads = (fields: Field[]): Field[] =>
  fields
    .filter((field) => !takesFiles(field))
    .map((field) => ({ ...field, columns: field.columns && withoutUploads(field.columns) }));
