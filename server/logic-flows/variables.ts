import { z } from "zod";
import { parseJson } from "../../engine/base/json.ts";
import { messageOf } from "../../engine/base/refusal.ts";
import { values } from "../platform/input.ts";

/** A page sends the JSON as it was typed, since the browser would round its numbers. */
export const typedValues = z
  .string()
  .max(100_000)
  .transform((text, { addIssue }): unknown => {
    try {
      return text.trim() ? parseJson(text) : {};
    } catch (error) {
      return addIssue(`is not JSON: ${messageOf(error)}`);
    }
  })
  .pipe(values);
