import type { Sql } from "postgres";
import type { Declared } from "../../../engine/base/value.ts";

// An integration's files and bytes are stored as base64 text, which must be neither shown nor searched.

const types = ["File", "Bytes"];
const javaFormat = "application/x-java-serialized-object";

export const isFile = (declared: Declared | null | undefined): declared is Declared =>
  types.includes(declared?.type ?? "") || declared?.info?.serializationDataFormat === javaFormat;

/** Keys, and an attachment's id, size and hash, in which any few digits would be found. */
const unseenInJson = String.raw`"(id|sha256)":"[0-9a-f-]{36,}"(,"size":\d+)?|"[^"]*":`;

/** The text that a `variable` is found by. */
export const searchedText = (sql: Sql) => sql`case
  when declared->>'type' = any(${types}::text[]) or declared->'info'->>'serializationDataFormat' = ${javaFormat}
  then declared->'info'->>'filename'
  when type = 'Json' then regexp_replace(text, ${unseenInJson}, '', 'g') else text end`;
