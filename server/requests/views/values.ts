import { isDeepStrictEqual } from "node:util";
import type { Namer } from "../../../engine/base/named.ts";
import type { TypedValue } from "../../../engine/base/value.ts";
import type { Field } from "../../../engine/forms/field.ts";
import type { ShownField } from "../../../engine/forms/shown.ts";
import type { Inspection } from "./inspection.ts";
import { shownField } from "./shown.ts";

export interface RequestValues {
  /** Those of the first process that the viewer has a part in. */
  fields: ShownField[];
  /** What differs from them in each further one. */
  called: { id: string; process: string; fields: ShownField[] }[];
  /** Empty for a member. */
  internal: ShownField[];
  unshown: number;
}

export function valuesOf({ places, internal, unshown, person }: Inspection): RequestValues {
  const [first, ...others] = places;
  const called = others.map(({ instanceId, model, fields, variables }) => {
    const differs = ({ name }: Field) =>
      !isDeepStrictEqual(variables.get(name)?.value, first?.variables.get(name)?.value);
    return {
      id: instanceId,
      process: model.name ?? model.id,
      fields: shownFields(fields.filter(differs), variables, person),
    };
  });
  return {
    fields: first ? shownFields(first.fields, first.variables, person) : [],
    called: called.filter(({ fields }) => fields.length),
    internal: shownVariables(internal, person),
    unshown,
  };
}

/** In the fields' order, without those that have no variable, or whose condition does not hold. */
export const shownFields = (fields: Field[], variables: Map<string, TypedValue>, person: Namer) =>
  fields.flatMap((field) => {
    const variable = variables.get(field.name);
    return !variable || (variable.value === null && field.when) ? [] : shownField(field.name, field, variable, person);
  });

export const shownVariables = (variables: Map<string, TypedValue>, person: Namer) =>
  [...variables]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, value]) => shownField(name, undefined, value, person));
