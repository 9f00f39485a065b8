import { limits } from "../base/limits.ts";
import { isStorableText } from "../base/value.ts";
import type { Expression } from "../expressions/expression.ts";
import { cannotBe, type Operand, operandOf, toText } from "../expressions/operand.ts";
import type { Element } from "../model/graph.ts";
import type { Scope } from "./scope.ts";

export function checkedName(name: string): string {
  const fits = typeof name === "string" && name.length <= limits.idLength && isStorableText(name);
  return fits ? name.trim() : cannotBe("the id of a person or group", name);
}

/** Null and blank text are nobody, and a number is read as an id. */
export function toPerson(operand: Operand): string | null {
  if (operand === null) return null;
  const isId = typeof operand === "string" || typeof operand === "bigint";
  return isId ? checkedName(toText(operand)) || null : cannotBe("the id of a person or group", operand);
}

/** A list, or text that is split at commas. */
export function toNames(operand: Operand): string[] {
  const items = Array.isArray(operand)
    ? operand.map(operandOf)
    : typeof operand === "string"
      ? operand.split(",")
      : [operand];
  return items.flatMap((item) => toPerson(item) ?? []);
}

export function namesFrom(scope: Scope, expressions: Expression[], at: Element): string[] {
  return [...new Set(expressions.flatMap((expression) => scope.read(expression, at, toNames)))];
}
