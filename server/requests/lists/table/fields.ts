import type { Field } from "../../../../engine/forms/field.ts";
import { typeOf } from "../../../../engine/forms/types/index.ts";
import type { ProcessModel } from "../../../../engine/model/graph.ts";
import { fieldsShownBy } from "../../../../engine/model/sight.ts";
import { oversees, tenantOf, type Viewer } from "../../../platform/access.ts";
import type { Context } from "../../../platform/context.ts";
import { invalid } from "../../../platform/input.ts";
import { mainAmountOf } from "../../views/heading.ts";

export const fieldKinds = ["number", "date", "days", "choice", "yes-or-no", "people", "text", "items"] as const;

/** A form field over all versions of its process. It has the label and the kind of the newest version that has it. */
export interface ListField {
  /** `field.amount`, or `field.items/amount` for a column of lines. */
  key: string;
  label: string;
  kind: (typeof fieldKinds)[number];
  /** The key of the lines that it is a column of. */
  lines?: string;
  /** A quantity, as opposed to a count or a code, so its sum is shown unasked. */
  isAmount: boolean;
  currencies: string[];
  /** Those of all versions. */
  options: { value: string; label: string }[];
  /** Set if newer versions lack it. */
  lastVersion?: number;
  /** Some version has it as another kind. */
  hasChangedKind: boolean;
  canGroup: boolean;
}

export interface StoredField extends ListField {
  variable: string;
  /** Its name in each of the variable's lines. */
  cell?: string;
  /** Requests' titles have its value. */
  isTitle?: boolean;
  /** In the newest version. */
  isMainAmount?: boolean;
  /** As each version declares it, by the version's id. */
  versions: Map<string, Field>;
}

function kindOf(field: Field): ListField["kind"] {
  const type = typeOf(field);
  if (type.isNumber) return "number";
  if (type.isDate) return "date";
  if (type.hasDays) return "days";
  if (type.hasOnlyOptions) return "choice";
  if (type.isYesOrNo) return "yes-or-no";
  if (type.holdsPeople) return "people";
  return type.files || field.columns ? "items" : "text";
}

/** Keys are listed with commas, and another tool's file may give a field any name. */
export const keyOf = (...names: string[]) =>
  `field.${names.map((name) => name.replace(/[%,/]/g, encodeURIComponent)).join("/")}`;

/** A step's own answer is a vote, and not a value of the request. */
export const listedFields = (model: ProcessModel) => fieldsShownBy(model).filter(({ isAnswer }) => !isAnswer);

/** The fields of the newest version and of those that have requests. A viewer who does not oversee the process gets none. */
export async function fieldsOfProcess({ sql, engine }: Context, viewer: Viewer, processId: string | undefined) {
  const fields = new Map<string, StoredField>();
  if (!processId || !(oversees(viewer) || viewer.manages?.includes(processId))) return fields;
  const versions = await sql<{ id: string; version: number }[]>`
    select definition.id, version from definition join process on process.id = process_id
    where process_id = ${processId} and tenant = coalesce(${tenantOf(viewer) ?? null}, tenant)
      and (version = latest_version and not deleted or (select true from instance where definition_id = definition.id limit 1))
    order by version desc`;
  for (const [age, { id, version }] of versions.entries()) {
    const { model } = await engine.repository.compiled(id);
    const amount = age ? undefined : mainAmountOf({ model, fields: listedFields(model) });
    const add = (field: Field, lines?: Field) => {
      const key = lines ? keyOf(lines.name, field.name) : keyOf(field.name);
      const listed = fields.get(key) ?? { key, ...described(field, lines), lastVersion: age ? version : undefined };
      fields.set(key, listed);
      listed.versions.set(id, field);
      listed.isTitle ??= field.name === model.start?.titleField;
      listed.isMainAmount ||= field === amount;
      listed.hasChangedKind ||= kindOf(field) !== listed.kind;
      if (field.currency && !listed.currencies.includes(field.currency)) listed.currencies.push(field.currency);
      const known = new Set(listed.options.map(({ value }) => value));
      listed.options.push(...(field.options ?? []).filter(({ value }) => !known.has(value)));
    };
    for (const field of listedFields(model)) {
      add(field);
      for (const column of field.columns ?? []) add(column, field);
    }
  }
  return fields;
}

function described(field: Field, lines: Field | undefined): Omit<StoredField, "key"> {
  const kind = kindOf(field);
  const isAmount = Boolean(typeOf(field).isAmount) || kind === "days";
  return {
    label: lines ? `${lines.label} · ${field.label}` : field.label,
    kind,
    lines: lines && keyOf(lines.name),
    isAmount,
    currencies: [],
    options: [],
    hasChangedKind: false,
    canGroup: kind !== "items" && !(kind === "number" && isAmount),
    variable: (lines ?? field).name,
    cell: lines && field.name,
    versions: new Map(),
  };
}

export type Fields = Map<string, StoredField>;

export const isFieldKey = (key: string | undefined) => Boolean(key?.startsWith("field."));

/** A field that the viewer may not see is refused in the same words as one that does not exist. */
export function fieldNamed(fields: Fields, parameter: string, key: string): StoredField {
  const field = fields.get(key);
  if (!field) throw invalid(parameter, `"${key}" is not a field of the chosen process`);
  return field;
}

export function withoutStorage(stored: StoredField): ListField {
  const { variable: _, cell: _cell, isTitle: _isTitle, isMainAmount: _isMain, versions: _versions, ...field } = stored;
  return field;
}
