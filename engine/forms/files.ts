import { isMap, type Value } from "../base/value.ts";
import type { Field } from "./field.ts";

/** An upload, as a variable holds it. The hash is part of the value, so a vote on the value is a vote on the content. */
export type Attachment = { id: string; name: string; size: number; sha256: string };

export const isAttachment = (value: Value): value is Attachment =>
  isMap(value) && Number.isSafeInteger(value.size) && [value.id, value.name, value.sha256].every(isText);

const isText = (value: Value | undefined) => typeof value === "string";

export const hasEnding = (name: string, endings: string[]) =>
  endings.some((ending) => name.toLowerCase().endsWith(ending));

/** Those of a files field, or of the lines' own. */
export function attachmentsIn({ type, columns = [] }: Field, value: Value | undefined): Attachment[] {
  if (!Array.isArray(value)) return [];
  if (type === "files") return value.filter(isAttachment);
  return value.filter(isMap).flatMap((line) => columns.flatMap((column) => attachmentsIn(column, line[column.name])));
}
