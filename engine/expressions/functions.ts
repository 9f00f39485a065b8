import { jsonFault, parseJson } from "../base/json.ts";
import { limits } from "../base/limits.ts";
import { isMap } from "../base/value.ts";
import { comparable } from "./calendar.ts";
import type { Environment } from "./expression.ts";
import { cannotBe, Host, type Operand, operandOf, shown, sizeOfOperand, toText } from "./operand.ts";
import { equals, operators } from "./operators.ts";
import { ExpressionError } from "./syntax.ts";

type ExpressionFunction = (environment: Environment, ...args: Operand[]) => Operand;

const flowablePrefixes = ["var", "vars", "variables"];

/** The first argument of Flowable's functions on variables is a name, bare or quoted, which may be unset. */
export const takesName = (name: string) => flowablePrefixes.includes(name.split(":")[0] ?? "") && functions.has(name);

/** Flowable compares numbers of any type by value, and converts nothing else. */
function isSame(left: Operand, right: Operand): boolean {
  const isAlike = ["string", "boolean"].every((type) => (typeof left === type) === (typeof right === type));
  return isAlike && equals(left, right);
}

function has(whole: Operand, part: Operand): boolean {
  if (typeof whole === "string") return whole.includes(toText(part));
  return Array.isArray(whole) && whole.some((item) => isSame(operandOf(item), part));
}

const onVariable: [string[], (value: Operand, ...args: Operand[]) => Operand][] = [
  [["get"], (value) => value],
  [["getOrDefault"], (value, fallback = null) => value ?? fallback],
  [["exists", "exist"], (value) => value !== null],
  [["isEmpty", "empty"], (value) => operators.empty(value)],
  [["isNotEmpty", "notEmpty"], (value) => !operators.empty(value)],
  [["contains", "containsAll"], (value, ...parts) => value !== null && parts.every((part) => has(value, part))],
  [["containsAny"], (value, ...parts) => parts.some((part) => has(value, part))],
  [["equals", "eq"], (value, other = null) => isSame(value, other)],
  [["notEquals", "ne"], (value, other = null) => value !== null && !isSame(value, other)],
  [["lowerThan", "lessThan", "lt"], (value, other = null) => operators.lt(value, other)],
  [
    ["lowerThanOrEquals", "lessThanOrEquals", "lte"],
    (value, other = null) => value !== null && operators.le(value, other),
  ],
  [["greaterThan", "gt"], (value, other = null) => operators.gt(value, other)],
  [["greaterThanOrEquals", "gte"], (value, other = null) => value !== null && operators.ge(value, other)],
  [["base64"], (value) => (value === null ? null : Buffer.from(toText(value)).toString("base64"))],
];

/** Each argument may be compared with each item of a list. */
function workOf(value: Operand, args: Operand[]): number {
  const items = Array.isArray(value) ? value.length : 1;
  return args.reduce<number>((sum, arg) => sum + items * (limits.itemSize + sizeOfOperand(arg)), sizeOfOperand(value));
}

function now({ moment }: Environment): Date {
  if (!moment) throw new ExpressionError("the time is not known outside a request");
  return moment.now;
}

/** Camunda's `S(...)`. */
function asJson(_: Environment, operand: Operand = null): Operand {
  if (Array.isArray(operand) || isMap(operand)) return operand;
  try {
    return operandOf(parseJson(toText(operand)));
  } catch (error) {
    if (error instanceof RangeError) throw new ExpressionError(`${shown(operand)} ${jsonFault(error)}`);
    return cannotBe("JSON", operand);
  }
}

export const functions = new Map<string, ExpressionFunction>([
  ["countersign:verdict", (environment, step = null) => environment.verdictOf(toText(step))],
  ["countersign:manager", ({ manager }) => manager ?? null],
  ["countersign:requester", ({ requester }) => requester ?? null],
  ["countersign:list", (_, ...items) => items.map((item) => (item instanceof Host ? cannotBe("a value", item) : item))],
  ["task:get", (environment, id = null) => environment.task?.(toText(id)) ?? null],
  ["now", now],
  ["dateTime", now],
  ["currentUser", (environment) => environment.resolve("authenticatedUserId") ?? null],
  ["S", asJson],
  ["JSON", asJson],
  ...flowablePrefixes.flatMap((prefix) =>
    onVariable.flatMap(([names, run]) =>
      names.map((name): [string, ExpressionFunction] => [
        `${prefix}:${name}`,
        (environment, variable = null, ...args) => {
          const value = environment.resolve(toText(variable)) ?? null;
          const [other = null] = args;
          const compares = /^(eq|ne|notEq|lt|gt|lower|less|greater)/.test(name);
          if (compares || /^(contains|base64)/.test(name)) environment.spend?.(workOf(value, args));
          return compares ? run(...comparable(value, other, environment.moment?.timeZone)) : run(value, ...args);
        },
      ]),
    ),
  ),
]);
