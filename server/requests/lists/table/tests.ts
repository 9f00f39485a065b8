import type { Fragment, Sql } from "postgres";
import { z } from "zod";
import { jsonFault, parseJson } from "../../../../engine/base/json.ts";
import { Refusal } from "../../../../engine/base/refusal.ts";
import { Decimal } from "../../../../engine/base/value.ts";
import { isNumber } from "../../../../engine/forms/numbers.ts";
import { dayAfter, startOf } from "../../../platform/days.ts";
import { containing, text } from "../../../platform/input.ts";
import { searchedText } from "../../views/integration-files.ts";
import { type Fields, fieldNamed, type ListField, type StoredField } from "./fields.ts";
import { currencyOf, dateText, isFilled, json, linesOf, quantity, read } from "./values.ts";

/** A program may send a number or a boolean as it is. */
const scalar = (most: number) =>
  z.preprocess(
    (given) => (isNumber(given as number) || typeof given === "boolean" ? String(given) : given),
    text(most),
  );

const fieldTest = z
  .strictObject({
    /** Both ends count. */
    from: scalar(60),
    to: scalar(60),
    currency: text(3),
    is: z.array(scalar(1000)).min(1).max(100),
    contains: text(200).min(1),
    empty: z.boolean(),
  })
  .partial();

export type FieldTest = z.output<typeof fieldTest>;
export type Where = Record<string, FieldTest>;

const mostTests = 20;

/** As JSON, because a query names each parameter once and fields have any names. */
export const where = z
  .string()
  .max(8000)
  .transform((written, { addIssue }): unknown => {
    try {
      return parseJson(written);
    } catch (error) {
      return addIssue(jsonFault(error));
    }
  })
  .pipe(z.record(z.string(), fieldTest))
  .refine((tests) => Object.keys(tests).length <= mostTests, `can test up to ${mostTests} fields`);

const partsOf: Record<ListField["kind"], (keyof FieldTest)[]> = {
  number: ["from", "to", "currency"],
  date: ["from", "to"],
  days: ["from", "to"],
  choice: ["is"],
  "yes-or-no": ["is"],
  people: ["is"],
  text: ["is", "contains"],
  items: ["contains"],
};

function check({ key, kind }: StoredField, test: FieldTest): void {
  const refuse = (reason: string) => new Refusal("invalid-input", `where: "${key}" ${reason}.`, { fields: ["where"] });
  const known = [...partsOf[kind], "empty"];
  const other = Object.keys(test).find((part) => !known.includes(part));
  if (other) throw refuse(`has no test "${other}". It takes: ${known.join(", ")}`);
  if (kind === "yes-or-no" && test.is?.some((each) => !["true", "false"].includes(each)))
    throw refuse("is either true or false");
  const { from, to } = test;
  const ends = [from, to].filter((end) => end !== undefined);
  if (kind === "number" && !ends.every((end) => /^-?\d+(\.\d+)?$/.test(end)))
    throw refuse("takes numbers written like 1234.56");
  if (kind !== "number" && !ends.every((end) => z.iso.date().safeParse(end).success && end < "9999"))
    throw refuse("takes dates written like 2030-01-31");
  if (from && to && (kind === "number" ? new Decimal(from).gt(to) : from > to)) throw refuse("ends before it begins");
}

export const allOf = (sql: Sql, conditions: (Fragment | false | undefined | "")[]) =>
  conditions.reduce<Fragment>((all, each) => (each ? sql`${all} and ${each}` : all), sql`true`);

/** A range of days is within the test's if they share a day. A moment counts for its day in the zone. */
function isWithinDays(sql: Sql, field: StoredField, { from, to }: FieldTest, zone: string) {
  const [start, end] = [dateText(sql, field), dateText(sql, field, "end")];
  const midnight = (date: Fragment, day: string) =>
    sql`case when length(${date}) = 10 then ${day}::text else ${startOf(day, zone).toISOString()}::text end`;
  return allOf(sql, [
    from && sql`${end} >= ${midnight(end, from)}`,
    to && sql`${start} < ${midnight(start, dayAfter(to))}`,
  ]);
}

function holds(sql: Sql, field: StoredField, test: FieldTest, zone: string): Fragment {
  const { from, to, currency, is, contains, empty } = test;
  const ofValue = (condition: Fragment) => sql`coalesce(${read(sql, field, condition)}, false)`;
  const isWithin =
    field.kind === "number"
      ? allOf(sql, [
          from && sql`${quantity(sql, field)} >= ${from}::text::numeric`,
          to && sql`${quantity(sql, field)} <= ${to}::text::numeric`,
        ])
      : isWithinDays(sql, field, test, zone);
  // Where it was a choice in an earlier version, pages show the label.
  const labelled = field.options.filter(
    ({ label }) => contains && label.toLowerCase().includes(contains.toLowerCase()),
  );
  return allOf(sql, [
    currency && sql`${currencyOf(sql, field)} = ${currency}`,
    empty !== undefined && sql`${ofValue(isFilled(sql))} = ${!empty}`,
    (from || to) && ofValue(isWithin),
    is && ofValue(sql`text = any(${is}::text[]) or jsonb_exists_any(${json(sql)}, ${is}::text[])`),
    contains &&
      ofValue(sql`${searchedText(sql)} ilike ${containing(contains)}
        or text = any(${labelled.map(({ value }) => value)}::text[])`),
  ]);
}

export interface FieldTests {
  /** On `instance`. */
  condition: Fragment;
  /** On a `line` of this column's lines. Tests of several columns must hold for one and the same line. */
  ofLine(column: StoredField): Fragment;
}

export function fieldTests(sql: Sql, fields: Fields, asked: Where, zone: string): FieldTests {
  const tests = Object.entries(asked).map(([key, test]) => {
    const field = fieldNamed(fields, "where", key);
    check(field, test);
    return { field, condition: holds(sql, field, test, zone) };
  });
  const about = (lines: string | undefined) =>
    allOf(
      sql,
      tests.map(({ field, condition }) => field.lines === lines && condition),
    );
  const columns = new Map(tests.flatMap(({ field }) => (field.lines ? [[field.lines, field] as const] : [])));
  const someLine = [...columns].map(
    ([lines, column]) => sql`exists (select from ${linesOf(sql, column)} where ${about(lines)} offset 0)`,
  );
  return { condition: allOf(sql, [about(undefined), ...someLine]), ofLine: ({ lines }) => about(lines) };
}
