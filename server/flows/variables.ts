import { z } from "zod";
import { messageOf } from "../../engine/refusal.ts";
import { parseJson } from "../../engine/variables/json.ts";
import { values } from "../input.ts";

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
