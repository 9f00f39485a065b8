import { z } from "zod";
import { jsonFault, parseJson } from "../../engine/base/json.ts";
import { limits } from "../../engine/base/limits.ts";
import { keepZeros } from "../../engine/base/padded-numbers.ts";
import { Refusal } from "../../engine/base/refusal.ts";
import { checkedAgainst, faultOf } from "../../engine/base/schema-faults.ts";
import { isMap, isStorableText, type ValueMap } from "../../engine/base/value.ts";

export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const { data, error } = checkedAgainst(schema, input);
  if (!error) return data;
  const issues = error.issues.slice(0, 1000);
  const fields = issues.map(({ path }) => path.join("."));
  const reasons = issues.map((issue, index) => (fields[index] ? `${fields[index]}: ` : "") + faultOf(issue));
  throw new Refusal("invalid-input", `${reasons.slice(0, 10).join("; ")}.`, { fields, ...problemOf(issues[0]) });
}

/** The faults that a person can make on a page, which has its own words for them. */
function problemOf(issue: z.core.$ZodIssue | undefined) {
  if (issue && faultOf(issue) === "is missing") return { problem: "missing" };
  if (issue?.code === "too_small" && issue.origin === "string" && issue.minimum === 1) return { problem: "missing" };
  if (issue?.code !== "too_big") return undefined;
  const problem = { string: "too-long", array: "too-many" }[issue.origin as string];
  return problem ? { problem, limit: Number(issue.maximum) } : undefined;
}

export const text = (max: number) =>
  z.string().trim().max(max).refine(isStorableText, "holds a character that cannot be stored");

/** A name in the other language. Left out it stays as it is, and empty or null it is cleared. */
export const otherName = (name: z.ZodString) => z.union([text(0).transform(() => null), name]).nullish();

/** Any id that is looked up. */
export const reference = text(limits.idLength).min(1);

/** The id of a new person, group or tenant. Models list ids with commas, and Basic authentication ends one at a colon. */
export const newName = text(100).regex(/^[^,:\p{C}]+$/u, "must not be empty, or hold a comma or a colon");

export const tenantName = z.union([z.literal(""), newName]);

/** Why an admin intervened. */
export const reason = text(5000).min(1);

export const comment = text(5000)
  .nullish()
  .transform((value) => value || undefined);

export const values = z.custom<ValueMap>(isMap, "must be an object").meta({ type: "object" });

/** Values that a form will read, which must know how many decimals each number was sent with. */
export const formValues = values.overwrite((given) => keepZeros(given)).meta({ type: "object" });

/** For `ilike`, with the user's own `%` and `_` taken literally. */
export const containing = (search: string) => `%${search.replace(/[\\%_]/g, "\\$&")}%`;

export const invalid = (field: string, reason: string) =>
  new Refusal("invalid-input", `${field}: ${reason}.`, { fields: [field] });

export const passwordSchema = z.string().min(8, "must have at least 8 characters").max(200);

/** A page sends the JSON as it was typed, since the browser would round its numbers. */
export const typedValues = z
  .string()
  .max(100_000)
  .transform((text, { addIssue }): unknown => {
    try {
      return text.trim() ? parseJson(text) : {};
    } catch (error) {
      return addIssue(jsonFault(error));
    }
  })
  .pipe(values);
