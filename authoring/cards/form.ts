import { z } from "zod";
import { limits } from "../../engine/base/limits.ts";
import { formSchema } from "../../engine/forms/declaration.ts";
import type { Field } from "../../engine/forms/field.ts";
import { outcomeOf } from "../../engine/forms/outcome.ts";

export const fieldTypes = [
  ...(["text", "long-text", "money", "integer", "number", "choice", "boolean"] as const),
  ...(["date", "date-range", "person", "people", "files", "lines", "total"] as const),
];
export type FormFieldType = (typeof fieldTypes)[number];

export const columnTypes = fieldTypes.filter((type) => type !== "people" && type !== "lines" && type !== "total");

const scalar = z.union([z.string(), z.number(), z.boolean()]);
const cell = z.strictObject({
  name: z.string(),
  label: z.string(),
  type: z.enum(fieldTypes),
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

/** Only the shape of `countersign:form`, so that a half-made form opens again. The engine judges what is in it. */
export const formShape = z.strictObject({ fields: z.array(cell.extend({ columns: z.array(cell).optional() })) });
export type FormField = z.output<typeof formShape>["fields"][number];

export const isNumeric = ({ type }: Pick<FormField, "type">) => /^(money|integer|number|total)$/.test(type);
export const isWorkedOut = ({ type, product }: FormField) => type === "total" || product !== undefined;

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
  if (issuesOf(plain).length) return [field.columns ? "columns" : field.type === "total" ? "column" : "name"];
  return Object.entries({ when, product, initial }).flatMap(([key, value]) =>
    value !== undefined && issuesOf({ ...plain, [key]: value }).length ? key : [],
  );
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
