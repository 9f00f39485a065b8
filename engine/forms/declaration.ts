import { z } from "zod";
import type { Condition, Field } from "./field.ts";
import { Problem } from "./problem.ts";
import { amount, fieldName, words } from "./settings.ts";
import { computedType, type DeclaredType, declaredTypes, type FieldType, typeOf } from "./types/index.ts";

// A form as `countersign:form` declares it. It is stored as JSON in the model, so a key never changes meaning.

/** A field as its type's schema has read it. Its other keys are that type's settings. */
export interface DeclaredField {
  name: string;
  label: string;
  type: DeclaredType;
  required?: boolean;
  when?: Condition;
  columns?: DeclaredField[];
}

const condition = z.union([
  z.strictObject({ field: fieldName, is: z.array(z.union([z.string(), z.boolean()]).transform(String)).min(1) }),
  z.strictObject({ field: fieldName, atLeast: amount }),
]);

function schemaOf(type: DeclaredType): z.ZodObject {
  const { settings, hasColumns } = declaredTypes[type];
  return z.strictObject({
    name: fieldName,
    label: words,
    hint: words.optional(),
    when: condition.optional(),
    ...(!computedType(type) && { required: z.boolean().default(false) }),
    type: z.literal(type),
    ...settings,
    ...(hasColumns && { columns: z.array(oneOf(columnTypes)).min(1).max(20) }),
  });
}

const oneOf = (types: DeclaredType[]) =>
  z.discriminatedUnion("type", types.map(schemaOf) as [z.ZodObject]) as z.ZodType as z.ZodType<DeclaredField>;

export const formTypes = Object.keys(declaredTypes) as DeclaredType[];
export const columnTypes = formTypes.filter((type) => declaredTypes[type].isColumn);

export const formSchema = z
  .strictObject({ fields: z.array(oneOf(formTypes)).max(200) })
  .transform(({ fields }, context) => fieldsOf(fields, (message) => context.addIssue({ code: "custom", message })));

const isNumber = (field: Field | undefined) => Boolean(field && typeOf(field).isNumber);

function fieldsOf(declared: DeclaredField[], refuse: (message: string) => void): Field[] {
  const earlier = new Map<string, Field>();
  for (const each of declared) {
    const fail = (reason: string) => refuse(`"${each.name}" ${reason}`);
    const field = fieldOf(each, earlier, fail);
    if (earlier.has(field.name)) fail("is declared twice");
    checkCondition(field, earlier, fail);
    if (field.product?.some((factor) => !isNumber(earlier.get(factor)))) fail("must be the product of earlier numbers");
    if (field.initial && typeOf(field).read(field.initial, field) instanceof Problem)
      fail("has an initial value that it would refuse");
    earlier.set(field.name, field);
  }
  return [...earlier.values()];
}

function fieldOf(
  { columns, ...declared }: DeclaredField,
  earlier: Map<string, Field>,
  fail: (reason: string) => void,
): Field {
  const { name, label, type, required = false } = declared;
  const computed = computedType(type);
  if (computed)
    return { name, label, ...computed.resolve(declared, { earlier, isNumber, fail }), required, editable: false };
  const field = { ...declared, type: type as FieldType, required, editable: !("product" in declared) };
  return columns ? { ...field, columns: fieldsOf(columns, (reason) => fail(`: ${reason}`)) } : field;
}

/** A condition that can never hold would silently drop its field. */
function checkCondition({ when }: Field, earlier: Map<string, Field>, fail: (reason: string) => void): void {
  if (!when) return;
  const source = earlier.get(when.field);
  if (!source) fail(`depends on "${when.field}", which is not an earlier field`);
  else if (!canHold(when, source)) fail(`waits for a value that "${when.field}" cannot have`);
}

function canHold({ is }: Condition, source: Field): boolean {
  if (!is) return isNumber(source);
  const answers = typeOf(source).isYesOrNo ? ["true", "false"] : source.options?.map(({ value }) => value);
  return is.every((value) => answers?.includes(value));
}
