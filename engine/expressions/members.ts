import { isMap, type Value, type ValueMap } from "../variables/value.ts";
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
  return operandOf(property());
}

type Methods<T> = Record<string, (target: T, argument: Operand) => Operand>;

/** Java's `equals`, which unlike `==` converts nothing. */
const same = (left: Value, right: Operand) => typeof left === typeof right && toText(left) === toText(right);

const listMethods: Methods<Value[]> = {
  size: (list) => BigInt(list.length),
  isEmpty: (list) => list.length === 0,
  contains: (list, item) => list.some((each) => same(operandOf(each), item)),
  get: member,
};

const mapMethods: Methods<ValueMap> = {
  size: (map) => BigInt(Object.keys(map).length),
  isEmpty: (map) => Object.keys(map).length === 0,
  containsKey: (map, key) => Object.hasOwn(map, toText(key)),
  get: member,
};

const textMethods: Methods<string> = {
  length: (text) => BigInt(text.length),
  isEmpty: (text) => text === "",
  contains: (text, part) => text.includes(toText(part)),
  startsWith: (text, part) => text.startsWith(toText(part)),
  endsWith: (text, part) => text.endsWith(toText(part)),
  equalsIgnoreCase: (text, other) => typeof other === "string" && text.toLowerCase() === other.toLowerCase(),
  concat: (text, more) => text + toText(more),
  trim: (text) => text.trim(),
  toLowerCase: (text) => text.toLowerCase(),
  toUpperCase: (text) => text.toUpperCase(),
};

/** Any other method on a plain name is a call to a Java bean. */
export const valueMethodNames = new Set([
  "equals",
  "toString",
  ...[listMethods, mapMethods, textMethods].flatMap(Object.keys),
]);

export function callMethod(target: Operand, name: string, args: Operand[]): Operand {
  if (target === null) return null;
  const result = resultOf(target, name, args);
  if (result === undefined) throw new ExpressionError(`${shown(target)} has no method "${name}"`);
  return result;
}

function resultOf(target: Operand, name: string, args: Operand[]): Operand | undefined {
  if (target instanceof Host) {
    const method = own(target.methods, name);
    if (method) return method(...args) ?? null;
    const getter = name.startsWith("get") && own(target.properties, name.charAt(3).toLowerCase() + name.slice(4));
    return getter ? operandOf(getter()) : undefined;
  }
  const [argument = null] = args;
  if (name === "equals") return same(target, argument);
  if (name === "toString") return toText(target);
  if (Array.isArray(target)) return own(listMethods, name)?.(target, argument);
  if (isMap(target)) return own(mapMethods, name)?.(target, argument);
  return typeof target === "string" ? own(textMethods, name)?.(target, argument) : undefined;
}
