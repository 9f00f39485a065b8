import { Day } from "../base/day.ts";
import { isMap, type Value } from "../base/value.ts";
import { comparable, zoned } from "./calendar.ts";
import { anyMethods, dateMethods, listMethods, type Methods, mapMethods, textMethods } from "./methods.ts";
import { Host, type Operand, operandOf, shown, toLong, toText } from "./operand.ts";
import { ExpressionError } from "./syntax.ts";

// Every look-up here is of own properties, so no expression reaches a prototype.
const own = <T>(table: Record<string, T>, key: string) => (Object.hasOwn(table, key) ? table[key] : undefined);

export function member(target: Operand, key: Operand): Operand {
  if (target === null || key === null) return null;
  if (Array.isArray(target)) return operandOf(target[Number(toLong(key))] ?? null);
  if (isMap(target)) return operandOf(own(target, toText(key)) ?? null);
  const property = target instanceof Host ? own(target.properties, toText(key)) : undefined;
  if (!property) throw new ExpressionError(`${shown(target)} has no property ${shown(key)}`);
  return read(property);
}

function read(property: () => Operand): Operand {
  const value = property();
  return value instanceof Host ? value : operandOf(value);
}

export function callMethod(target: Operand, name: string, args: Operand[], timeZone = "UTC"): Operand {
  if (target === null) return null;
  const result = target instanceof Host ? hostResult(target, name, args) : valueResult(target, name, args, timeZone);
  if (result === undefined) throw new ExpressionError(`${shown(target)} has no method "${name}"`);
  return result;
}

/** The property that `getTotal` or `isPaid` reads. */
export function propertyOfGetter(method: string): string | undefined {
  const [, first, rest = ""] = /^(?:get|is)(\p{Lu})(.*)$/u.exec(method) ?? [];
  return first && first.toLowerCase() + rest;
}

function hostResult(target: Host, name: string, args: Operand[]): Operand | undefined {
  const method = own(target.methods, name);
  if (method) return method(...args) ?? null;
  const getter = own(target.properties, propertyOfGetter(name) ?? "");
  return getter && read(getter);
}

function valueResult(target: Value, name: string, [first = null, second = null]: Operand[], timeZone: string) {
  const call = <T>(methods: Methods<T>, value: T) => own(methods, name)?.(value, first, second);
  let result: Operand | undefined;
  if (Array.isArray(target)) result = call(listMethods, target);
  else if (isMap(target)) result = call(mapMethods, target);
  else if (typeof target === "string") result = call(textMethods, target);
  else if (target instanceof Date) result = dateResult(target, name, first, second, timeZone);
  if (result === undefined) result = call(anyMethods, target);
  // A Java object arrives as JSON, and models still call its getters.
  const property = result === undefined && isMap(target) ? propertyOfGetter(name) : undefined;
  return property ? member(target, property) : result;
}

function dateResult(date: Date, name: string, first: Operand, second: Operand, timeZone: string): Operand | undefined {
  const [left, right] = comparable(date, first, timeZone);
  if (name === "equals" || name === "compareTo") return anyMethods[name]?.(left as Value, right, null);
  const method = own(dateMethods, name);
  if (!(date instanceof Day)) return method?.(zoned(date, timeZone), right, second);
  // A day in lines is text too.
  if (!method) return own(textMethods, name)?.(toText(date), first, second);
  const staysDay = /^toDate$|^(plus|minus)(Years|Months|Weeks|Days)$/.test(name);
  return staysDay
    ? new Day(method(zoned(date, "UTC"), first, second) as Date)
    : method(zoned(date, timeZone), right, second);
}
