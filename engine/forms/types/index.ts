import type { ComputedDescriptor, Declaration, Descriptor, Traits } from "../descriptor.ts";
import { any } from "./any.ts";
import { boolean } from "./boolean.ts";
import { choice } from "./choice.ts";
import { date } from "./date.ts";
import { dateRange } from "./date-range.ts";
import { files } from "./files.ts";
import { integer } from "./integer.ts";
import { lines } from "./lines.ts";
import { list } from "./list.ts";
import { longText } from "./long-text.ts";
import { money } from "./money.ts";
import { number } from "./number.ts";
import { object } from "./object.ts";
import { people } from "./people.ts";
import { person } from "./person.ts";
import { text } from "./text.ts";
import { total } from "./total.ts";

/** Those that a form declares and a person fills in, in the order that the builder offers them. */
const enteredTypes = {
  text,
  "long-text": longText,
  money,
  integer,
  number,
  choice,
  boolean,
  date,
  "date-range": dateRange,
  person,
  people,
  files,
  lines,
};

/** Those that a form declares and works out. */
export const computedTypes = { total };

/** Those that are only inferred, from how a model reads a variable. */
const inferredTypes = { list, object, any };

export const declaredTypes = { ...enteredTypes, ...computedTypes };
export const allTypes = { ...declaredTypes, ...inferredTypes };

/** The type of a field's value. */
export type FieldType = keyof typeof enteredTypes | keyof typeof inferredTypes;
/** The `type` of a field in `countersign:form`. */
export type DeclaredType = keyof typeof declaredTypes;

export function typeOf(field: { type: FieldType }): Descriptor;
export function typeOf(field: { type: DeclaredType }): Traits & Declaration;
export function typeOf(field: { type: FieldType | DeclaredType }): Traits;
export function typeOf({ type }: { type: FieldType | DeclaredType }): Traits {
  return allTypes[type];
}

const computedByName = new Map<string, ComputedDescriptor>(Object.entries(computedTypes));

export const computedType = (name: string) => computedByName.get(name);
