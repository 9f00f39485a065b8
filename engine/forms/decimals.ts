import { Refusal } from "../base/refusal.ts";
import { Decimal, isDecimal, isMap, type TypedValue, typed, type Value } from "../base/value.ts";
import type { Field } from "./field.ts";
import { decimalsOf, doubtAbout, isNumber, readNumber } from "./numbers.ts";
import { typeOf } from "./types/index.ts";

// JSON has no decimals. These give them back to the values that a form declares as such.

/**
 * For values that pass no form. As a double, a fifth of 1200.50 is 240.10000000000002. Nothing is checked, except that
 * text like "5.000" is not taken for 5.
 */
export function withMoney(form: Field[], values: Map<string, TypedValue>): Map<string, TypedValue> {
  const amounts = form.flatMap((field): [string, TypedValue][] => {
    const { name, currency } = field;
    const given = values.get(name)?.value ?? null;
    const amount = typeOf(field).isMoney && readNumber(given, {});
    if (!isDecimal(amount)) return [];
    const doubt = !(currency && decimalsOf(currency) >= 3) && doubtAbout(given);
    if (doubt) throw new Refusal("invalid-input", `"${name}" ${doubt.wording}.`);
    return [[name, typed(name, amount)]];
  });
  return new Map([...values, ...amounts]);
}

/** For the amounts in lines, which an API must answer as text. */
export function withDecimals(field: Field | undefined, value: Value): Value {
  const columns = field?.columns;
  if (!columns || !Array.isArray(value)) return value;
  const isDecimalCell = (name: string, cell: Value) =>
    isNumber(cell) &&
    columns.some((column) => column.name === name && (typeOf(column).isMoney || String(cell).includes(".")));
  const exact = ([name, cell]: [string, Value]) => [name, isDecimalCell(name, cell) ? new Decimal(String(cell)) : cell];
  return value.map((line) => (isMap(line) ? Object.fromEntries(Object.entries(line).map(exact)) : line));
}
