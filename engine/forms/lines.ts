import { Decimal, isMap, type Value } from "../base/value.ts";
import type { Field } from "./field.ts";
import { isNumber } from "./readers.ts";

/** JSON keeps every digit of a line's amounts, but not that they are decimals, which an API must answer as text. */
export function withDecimals(field: Field | undefined, value: Value): Value {
  const columns = field?.columns;
  if (!columns || !Array.isArray(value)) return value;
  const isDecimalCell = (name: string, cell: Value) =>
    isNumber(cell) &&
    columns.some((column) => column.name === name && (column.type === "money" || String(cell).includes(".")));
  const exact = ([name, cell]: [string, Value]) => [name, isDecimalCell(name, cell) ? new Decimal(String(cell)) : cell];
  return value.map((line) => (isMap(line) ? Object.fromEntries(Object.entries(line).map(exact)) : line));
}
