import type { Json } from "@/engine/base/json.ts";
import { readTyped } from "@/engine/forms/typed-number.ts";

/** A number, true, false or JSON where it reads as one, and otherwise text. */
function sampleValue(text: string, locale: string): Json {
  const read = readTyped(text, { locale });
  // An id such as 007 stays text.
  if ("digits" in read && !/^\s*0\d/.test(text)) return Number(read.digits);
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export const sampleValues = (rows: { name: string; value: string }[], locale: string): Record<string, Json> =>
  Object.fromEntries(
    rows
      .filter(({ name, value }) => name.trim() && value.trim())
      .map(({ name, value }) => [name.trim(), sampleValue(value, locale)]),
  );
