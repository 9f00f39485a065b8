import { z } from "zod";
import { limits } from "../base/limits.ts";
import type { Field, FieldType } from "./field.ts";
import { Problem, readers } from "./readers.ts";

// A form as `countersign:form` declares it. It is stored as JSON in the model, so a key never changes meaning.

const name = z
  .string()
  .max(limits.idLength)
  .regex(/^\p{L}[\p{L}\p{N}_]*$/u, "A name is a letter, then letters, digits or _");
const words = z.string().trim().min(1).max(500);
/** Text keeps digits that a JSON number would lose. */
const amount = z
  .union([z.string(), z.number()])
  .transform(String)
  .pipe(z.string().regex(/^-?\d+(\.\d+)?$/, "Write a number like 1234.56"));
const count = (most: number) => z.int().min(1).max(most).transform(String).optional();

const when = z.union([
  z.strictObject({ field: name, is: z.array(z.union([z.string(), z.boolean()]).transform(String)).min(1) }),
  z.strictObject({ field: name, atLeast: amount }),
]);
const shown = { name, label: words, hint: words.optional(), when: when.optional() };
const asked = { ...shown, required: z.boolean().default(false) };
const initial = z.union([z.string(), z.number(), z.boolean()]).transform(String).optional();
const bounds = { min: amount.optional(), max: amount.optional() };
const numeric = { ...asked, ...bounds, initial, product: z.array(name).min(2).max(3).optional() };
const ending = z
  .string()
  .toLowerCase()
  .regex(/^\.[a-z\d.]+$/, "Write an ending like .pdf");

const cells = [
  z.strictObject({ ...asked, type: z.enum(["text", "long-text"]), initial, maxLength: count(100_000) }),
  z.strictObject({ ...numeric, type: z.enum(["integer", "number"]) }),
  z.strictObject({ ...numeric, type: z.literal("money"), currency: z.string().regex(/^[A-Z]{3}$/) }),
  z.strictObject({ ...asked, type: z.enum(["boolean", "date", "person"]), initial }),
  z.strictObject({ ...asked, type: z.literal("date-range"), max: count(100_000) }),
  z.strictObject({
    ...asked,
    type: z.literal("choice"),
    initial,
    options: z
      .array(z.strictObject({ value: words, label: words }))
      .min(1)
      .max(1000),
  }),
  z.strictObject({
    ...asked,
    type: z.literal("files"),
    max: count(limits.filesInField),
    accept: z.array(ending).min(1).max(50).optional(),
  }),
] as const;

const declaredField = z.discriminatedUnion("type", [
  ...cells,
  z.strictObject({ ...asked, type: z.literal("people") }),
  z.strictObject({
    ...asked,
    type: z.literal("lines"),
    max: count(limits.lines),
    columns: z.array(z.discriminatedUnion("type", cells)).min(1).max(20),
  }),
  z.strictObject({ ...shown, ...bounds, type: z.literal("total"), of: name, column: name }),
]);
type DeclaredField = z.output<typeof declaredField>;

export const formSchema = z
  .strictObject({ fields: z.array(declaredField).max(200) })
  .transform(({ fields }, context) => fieldsOf(fields, (message) => context.addIssue({ code: "custom", message })));

const numberTypes: FieldType[] = ["integer", "number", "money"];

function fieldsOf(declared: DeclaredField[], refuse: (message: string) => void): Field[] {
  const earlier = new Map<string, Field>();
  for (const each of declared) {
    const fail = (reason: string) => refuse(`"${each.name}" ${reason}`);
    const field = fieldOf(each, earlier, fail);
    if (earlier.has(field.name)) fail("is declared twice");
    checkCondition(field, earlier, fail);
    if (field.product?.some((factor) => !numberTypes.includes(earlier.get(factor)?.type ?? "any")))
      fail("must be the product of earlier numbers");
    if (field.initial && readers[field.type](field.initial, field) instanceof Problem)
      fail("has an initial value that it would refuse");
    earlier.set(field.name, field);
  }
  return [...earlier.values()];
}

function fieldOf(declared: DeclaredField, earlier: Map<string, Field>, fail: (reason: string) => void): Field {
  if (declared.type === "lines")
    return { ...declared, editable: true, columns: fieldsOf(declared.columns, (reason) => fail(`: ${reason}`)) };
  if (declared.type !== "total") return { ...declared, editable: !("product" in declared) };
  const { of, column, ...rest } = declared;
  const { type = "any", currency } = earlier.get(of)?.columns?.find((each) => each.name === column) ?? {};
  if (!numberTypes.includes(type)) fail("must be the total of a number in earlier lines");
  return { ...rest, type, currency, total: { of, column }, required: false, editable: false };
}

/** A condition that can never hold would silently drop its field. */
function checkCondition({ when }: Field, earlier: Map<string, Field>, fail: (reason: string) => void): void {
  if (!when) return;
  const source = earlier.get(when.field);
  const answers = source?.type === "boolean" ? ["true", "false"] : source?.options?.map(({ value }) => value);
  if (!source) fail(`depends on "${when.field}", which is not an earlier field`);
  else if (when.is ? when.is.some((value) => !answers?.includes(value)) : !numberTypes.includes(source.type))
    fail(`waits for a value that "${when.field}" cannot have`);
}
