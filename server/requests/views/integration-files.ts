import type { Sql } from "postgres";
import type { Declared } from "../../../engine/base/value.ts";
import { allTypes } from "../../../engine/forms/types/index.ts";

// An integration's files and bytes are stored as base64 text, which must be neither shown nor searched.

const types = ["File", "Bytes"];
const javaFormat = "application/x-java-serialized-object";

export const isFile = (declared: Declared | null | undefined): declared is Declared =>
  types.includes(declared?.type ?? "") || declared?.info?.serializationDataFormat === javaFormat;

/** Whatever a field type keeps from search, JSON's keys, and the time with which a day is stored. */
const unseenInJson = [
  ...Object.values(allTypes).flatMap((type) => ("unsearched" in type && type.unsearched) || []),
  '"[^"]*":',
  String.raw`T00:00:00\.000Z`,
].join("|");

/** The text that a `variable` is found by. */
export const searchedText = (sql: Sql) => sql`case
  when declared->>'type' = any(${types}::text[]) or declared->'info'->>'serializationDataFormat' = ${javaFormat}
  then declared->'info'->>'filename'
  when type in ('Json', 'Date') then regexp_replace(text, ${unseenInJson}, ' ', 'g') else text end`;
