import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { Refusal } from "../../engine/base/refusal.ts";

/** What a page showed of each field that it changes. With it, a save cannot undo a change that its author never saw. */
export const seen = z.record(z.string(), z.unknown()).optional();

const isSame = (a: unknown, b: unknown) =>
  Array.isArray(a) && Array.isArray(b) ? isDeepStrictEqual(new Set(a), new Set(b)) : isDeepStrictEqual(a, b);

/** Call it under the lock that the write takes. A field that already is as wanted is no conflict. */
export function requireAsSeen(present: object, { seen = {}, ...wanted }: { seen?: Record<string, unknown> }): void {
  const fields = Object.entries(present)
    .filter(
      ([field, value]) => field in seen && !isSame(value, seen[field]) && !isSame(value, Reflect.get(wanted, field)),
    )
    .map(([field]) => field);
  if (fields.length)
    throw new Refusal("changed-meanwhile", `Someone else has changed ${fields.join(", ")} meanwhile.`, { fields });
}
