import { z } from "zod";
import { limits } from "../../base/limits.ts";
import { currency, words } from "../../forms/settings.ts";
import { jsonCodec } from "./codec.ts";

const variable = z.strictObject({
  name: z.string().trim().min(1).max(limits.idLength),
  label: words,
  /** Shows a number as money. */
  currency: currency.optional(),
  /** `holders` keeps it from the requester and from people who are only copied. */
  to: z.enum(["everyone", "holders"]).optional(),
});

/** A variable that is in no form, and that members see all the same. */
export type ShownVariable = z.output<typeof variable>;

const variables = z
  .array(variable)
  .max(200)
  .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, "A variable is listed twice");

const json = jsonCodec("show", z.strictObject({ variables }));

/** `<countersign:show>` on a process. */
export const showCodec = {
  ...json,
  /** For a list that is half filled in, and so would not pass `read`. */
  shape: z.strictObject({ variables: z.array(variable.extend({ name: z.string(), label: z.string() })) }),
  write: (shown: ShownVariable[] = []) => json.write(shown.length ? { variables: shown } : undefined),
};
