import type { Json } from "../base/json.ts";
import { isMap } from "../base/value.ts";
import { isBlank } from "./check.ts";
import type { Field } from "./field.ts";
import { isComputed } from "./formulas.ts";
import { typeOf } from "./types/index.ts";

type Values = Record<string, Json>;

export interface Carried {
  values: Values;
  /** What the newer form has no place for, each with the field that it was in. A column's label names its lines too. */
  left: { field: Field; value: Json }[];
}

/** Whether the value means in the new field what it meant in the old one. One that is only out of bounds can be mended there. */
function fits(old: Field, next: Field, value: Json): boolean {
  const [was, is] = [typeOf(old), typeOf(next)];
  const isAlike = old.type === next.type || (was.isText && is.isText) || (was.isNumber && is.isNumber);
  if (!isAlike || (old.currency && old.currency !== next.currency)) return false;
  return !is.hasOnlyOptions || !next.options || next.options.some((option) => option.value === value);
}

/** Moves what was entered in one version of a form into another, by the fields' names. */
export function carryOver(from: Field[], to: Field[], entered: Values): Carried {
  const carried: Carried = { values: {}, left: [] };
  for (const old of from) {
    const { name } = old;
    if (!old.editable || isComputed(old) || !Object.hasOwn(entered, name)) continue;
    const value = entered[name] ?? null;
    const next = to.find((field) => field.name === name && field.editable && !isComputed(field));
    if (isBlank(old, value)) {
      // A default that was cleared stays cleared.
      if (next?.type === old.type) carried.values[name] = value ?? "";
    } else if (!next || !fits(old, next, value)) carried.left.push({ field: old, value });
    else if (old.columns && Array.isArray(value)) carried.values[name] = carryLines(old, next, value, carried);
    else carried.values[name] = value;
  }
  return carried;
}

function carryLines(old: Field, next: Field, lines: Json[], { left }: Carried): Json[] {
  return lines.map((line, index) => {
    const cells = carryOver(old.columns ?? [], next.columns ?? [], isMap(line) ? (line as Values) : {});
    for (const { field, value } of cells.left)
      left.push({ field: { ...field, label: `${old.label} ${index + 1} · ${field.label}` }, value });
    return cells.values;
  });
}
