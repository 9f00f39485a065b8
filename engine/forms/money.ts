import { isDecimal, type TypedValue, typed } from "../base/value.ts";
import type { Field } from "./field.ts";
import { readers } from "./readers.ts";

/** With no currency and no bounds, so that it converts and checks nothing. */
const anyAmount: Field = { name: "", label: "", type: "money", required: false, editable: true };

/** For values that pass no form. JSON has no decimals, and as a double a fifth of 1200.50 is 240.10000000000002. */
export function withMoney(form: Field[], values: Map<string, TypedValue>): Map<string, TypedValue> {
  const amounts = form.flatMap(({ name, type }): [string, TypedValue][] => {
    const amount = type === "money" && readers.money(values.get(name)?.value ?? null, anyAmount);
    return isDecimal(amount) ? [[name, typed(name, amount)]] : [];
  });
  return new Map([...values, ...amounts]);
}
