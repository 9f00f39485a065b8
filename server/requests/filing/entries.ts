import type { Json } from "../../../engine/base/json.ts";
import type { Named } from "../../../engine/base/named.ts";
import { isMap, type Value } from "../../../engine/base/value.ts";
import { carryOver } from "../../../engine/forms/carry-over.ts";
import type { Field } from "../../../engine/forms/field.ts";
import { Problem } from "../../../engine/forms/problem.ts";
import type { ShownField } from "../../../engine/forms/shown.ts";
import { type Attachment, isAttachment } from "../../../engine/forms/types/files.ts";
import { typeOf } from "../../../engine/forms/types/index.ts";
import { peopleNamed } from "../../directory/names.ts";
import type { Context } from "../../platform/context.ts";
import { peopleIn, shownField } from "../views/shown.ts";

/** What a form opens with. */
export interface Entries {
  values: Record<string, Json>;
  people: Named[];
  /** What was entered in an older version of the form, and has no place in this one. */
  left: ShownField[];
}

export async function entriesFor(
  context: Context,
  { fields, tenant }: { fields: Field[]; tenant: string },
  earlier: { fields: Field[]; values: Record<string, Json> },
): Promise<Entries> {
  const { values, left } = carryOver(earlier.fields, fields, earlier.values);
  const ids = fields.flatMap((field) => peopleIn(field, values[field.name]));
  const person = await peopleNamed(context, tenant, [
    ...ids,
    ...left.flatMap(({ field, value }) => peopleIn(field, value)),
  ]);
  return {
    values,
    people: ids.map(person),
    left: left.map(({ field, value }) => shownField(field.name, field, { value: asRead(field, value) }, person)),
  };
}

/** An amount or a date is text in a form. What cannot be read is shown as it was typed. */
function asRead(field: Field, value: Json): Value {
  const read = typeOf(field).read(value, field);
  return read instanceof Problem ? value : read;
}

/** By their shape, because the values may be of any version of the form. */
export function filesAmong(value: Value): Attachment[] {
  if (isAttachment(value)) return [value];
  if (Array.isArray(value)) return value.flatMap(filesAmong);
  return isMap(value) ? Object.values(value).flatMap(filesAmong) : [];
}
