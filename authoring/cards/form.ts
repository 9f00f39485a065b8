import { z } from "zod";
import { limits } from "../../engine/base/limits.ts";
import { formSchema, formTypes } from "../../engine/forms/declaration.ts";
import type { Field } from "../../engine/forms/field.ts";
import { outcomeOf } from "../../engine/forms/outcome.ts";
import { computedType, declaredTypes, typeOf } from "../../engine/forms/types/index.ts";

const scalar = z.union([z.string(), z.number(), z.boolean()]);
const shared = z.strictObject({
  name: z.string(),
  label: z.string(),
  type: z.enum(formTypes),
  hint: z.string().optional(),
  required: z.boolean().optional(),
  initial: scalar.optional(),
  currency: z.string().optional(),
  min: scalar.optional(),
  max: scalar.optional(),
  maxLength: scalar.optional(),
  options: z.array(z.strictObject({ value: z.string(), label: z.string() })).optional(),
  accept: z.array(z.string()).optional(),
  when: z.strictObject({ field: z.string(), is: z.array(scalar).optional(), atLeast: scalar.optional() }).optional(),
  product: z.array(z.string()).optional(),
  of: z.string().optional(),
  column: z.string().optional(),
});

/** The settings that a type has beside those above. The builder and the comparison of versions take them as text. */
export const ownSettings = [
  ...new Set(Object.values(declaredTypes).flatMap(({ settings }) => Object.keys(settings))),
].filter((setting) => !(setting in shared.shape));

const cell = shared.extend(
  Object.fromEntries(ownSettings.map((setting) => [setting, z.json().optional()])) as Record<never, never>,
);

/** Only the shape of `countersign:form`, so that a half-made form opens again. The engine judges what is in it. */
export const formShape = z.strictObject({ fields: z.array(cell.extend({ columns: z.array(cell).optional() })) });
export type FormField = z.output<typeof formShape>["fields"][number];

export const hasSetting = ({ type }: Pick<FormField, "type">, setting: string) =>
  setting in declaredTypes[type].settings;
export const isNumeric = (field: Pick<FormField, "type">) => Boolean(typeOf(field).isNumber);
export const isWorkedOut = ({ type, product }: FormField) => Boolean(computedType(type) ?? product);

/** The earlier fields of its own form or line that it needs. */
export const needsOf = ({ when, of, product = [] }: FormField) => [when?.field ?? [], of ?? [], product].flat();

/** The keys of each field that the engine would refuse, and the form as it reads the others. */
export function tryForm(fields: FormField[]): { usable: Field[]; faults: Map<string, string[]> } {
  const whole = formSchema.safeParse({ fields });
  if (whole.success) return { usable: whole.data, faults: new Map() };
  const kept: FormField[] = [];
  const faults = new Map<string, string[]>();
  for (const field of fields) {
    const found = faultsOf(field, kept);
    if (found.length) faults.set(field.name, found);
    else kept.push(field);
  }
  return { usable: formSchema.safeParse({ fields: kept }).data ?? [], faults };
}

function faultsOf(field: FormField, earlier: FormField[]): string[] {
  const issuesOf = (tried: FormField) => formSchema.safeParse({ fields: [...earlier, tried] }).error?.issues ?? [];
  const issues = issuesOf(field);
  const placed = issues.flatMap(({ path }) => (path.length > 2 ? String(path[2]) : []));
  if (placed.length || !issues.length) return [...new Set(placed)];
  // The engine only words what is wrong between fields, so each suspect is tried alone.
  const { when, product, initial, ...plain } = field;
  if (issuesOf(plain).length) return [likeliestFault(field)];
  return Object.entries({ when, product, initial }).flatMap(([key, value]) =>
    value !== undefined && issuesOf({ ...plain, [key]: value }).length ? key : [],
  );
}

function likeliestFault(field: FormField): string {
  if (field.columns) return "columns";
  return hasSetting(field, "column") ? "column" : "name";
}

/** JUEL's own words, and the names that the engine sets. */
const takenNames =
  /^(and|or|not|eq|ne|lt|gt|le|ge|div|mod|empty|true|false|null|execution|task|externalTask|result|authenticatedUserId|currentTenantId|initiator|nextSeqId|loopCounter|nrOf\w*Instances)$/;

export function nameProblem(name: string, others: string[]): "malformed" | "taken" | "vote" | undefined {
  if (!/^\p{L}[\p{L}\p{N}_]*$/u.test(name) || name.length > limits.idLength) return "malformed";
  if (others.includes(name) || takenNames.test(name)) return "taken";
  // A condition on such a name would be read as an approver's answer, and the verdict would overwrite the field.
  return outcomeOf({ name, label: name, type: "boolean", required: false, editable: true }) ? "vote" : undefined;
}
