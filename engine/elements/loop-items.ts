import { limits } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import { type TypedValue, typed, type Value } from "../base/value.ts";
import { cannotBe, type Operand, toLong } from "../expressions/operand.ts";
import { ExpressionError, UnknownVariable } from "../expressions/syntax.ts";
import { type FlowNode, label, type MultiInstance } from "../model/graph.ts";
import { noteValues } from "../runtime/readings.ts";
import type { Scope } from "../runtime/scope.ts";

/** One item for each instance, read once on entry. Without a collection the items are null. */
export function loopItems(scope: Scope, node: FlowNode, { collection, cardinality }: MultiInstance): TypedValue[] {
  const toList = (operand: Operand): Value[] => {
    // Text names a variable. It is never split at commas.
    if (typeof operand === "string") noteValues(scope, [operand], node);
    const list = typeof operand === "string" ? scope.get(operand)?.value : operand;
    if (list === undefined) throw new UnknownVariable(String(operand));
    return Array.isArray(list) ? list : cannotBe("a list", list);
  };
  const list = collection && scope.read(collection, node, toList);
  const toCount = (operand: Operand) => {
    const count = Number(operand === null ? cannotBe("a count", operand) : toLong(operand));
    if (list && count > list.length) throw new ExpressionError(`the collection has only ${list.length} items`);
    return count < 0 ? cannotBe("a count", operand) : count;
  };
  const length = cardinality ? scope.read(cardinality, node, toCount) : (list?.length ?? 0);
  checkInstances(node, length);
  return Array.from({ length }, (_, index) => typed(node.id, list?.[index] ?? null));
}

export function checkInstances(node: FlowNode, count: number): void {
  if (count <= limits.instances) return;
  const details = { element: label(node), limit: limits.instances };
  throw new Refusal(
    "limit-reached",
    `${details.element} would run ${count} times; the limit is ${details.limit}.`,
    details,
  );
}

export function loopCounters(total: number, completed: number, active: number): [string, TypedValue][] {
  return [
    ["nrOfInstances", { type: "Integer", value: total }],
    ["nrOfCompletedInstances", { type: "Integer", value: completed }],
    ["nrOfActiveInstances", { type: "Integer", value: active }],
  ];
}

export function instanceLocals(
  loop: MultiInstance,
  index: number,
  item: TypedValue | undefined,
): [string, TypedValue][] {
  const element: [string, TypedValue][] = loop.elementVariable && item ? [[loop.elementVariable, item]] : [];
  return [[loop.indexVariable, { type: "Integer", value: index }], ...element];
}
