import { limits } from "../base/limits.ts";
import { decode, encode } from "../base/stored-value.ts";
import { isStorableText, type TypedValue, typed } from "../base/value.ts";
import type { Expression } from "../expressions/expression.ts";
import { cannotBe, type Operand, operandOfTyped, sizeOfOperand, toText, typedOperand } from "../expressions/operand.ts";
import type { Element, FlowNode } from "../model/graph.ts";
import { expressionsIn, type Passing, type Template } from "../model/mappings.ts";
import type { Extras } from "./environment.ts";
import { beginExpressions, beginFormula, passOn } from "./origins.ts";
import type { Scope } from "./scope.ts";
import type { NamedValue } from "./state.ts";

// Values on their way into or out of an element.

export function applyInputs(scope: Scope, node: FlowNode): void {
  for (const { name, value } of node.inputs) scope.setLocal(name, mapped(scope, node, name, value));
}

export function applyOutputs(scope: Scope, node: FlowNode): void {
  for (const { name, value } of node.outputs) scope.set(name, mapped(scope, node, name, value), { outside: true });
}

function mapped(scope: Scope, at: Element, name: string, template: Template): TypedValue {
  beginExpressions(scope, at.id, expressionsIn(template));
  return filled(scope, at, name, template);
}

function filled(scope: Scope, at: Element, name: string, template: Template): TypedValue {
  const inner = (each: Template) => filled(scope, at, name, each).value;
  if (Array.isArray(template)) return typed(name, template.map(inner));
  if (template instanceof Map)
    return typed(
      name,
      Object.fromEntries([...template].map(([key, each]) => [scope.read(key, at, toText), inner(each)])),
    );
  return template ? valueFrom(scope, at, name, template) : typed(name, null);
}

/** A variable that is only copied keeps its type, so that a file stays a file. */
export function valueFrom(
  scope: Scope,
  at: Element,
  name: string,
  expression: Expression,
  extras?: Extras,
): TypedValue {
  const operand = scope.evaluate(expression, at, extras);
  const copied = expression.syntax.kind === "name" ? scope.get(expression.syntax.name) : undefined;
  if (copied) return { ...copied, transient: false };
  const isSmall =
    typeof operand === "bigint" && BigInt.asIntN(32, operand) === operand && expression.syntax.kind === "member";
  return isSmall ? typed(name, Number(operand)) : typedOperand(name, operand);
}

export function toName(operand: Operand): string {
  const name = toText(operand);
  return name && name.length <= limits.idLength && isStorableText(name) ? name : cannotBe("a name", operand);
}

export function businessKeyFrom(scope: Scope, at: Element, expression: Expression | undefined): string | null {
  return expression ? scope.read(expression, at, (key) => (key === null ? null : toName(key))) : null;
}

export interface Passed {
  name: string;
  value: TypedValue;
  /** The variable that it is a copy of. */
  source?: string;
  local: boolean;
}

/** `readsLocally` says whether `local` limits what is read, as for an `in`. */
export function passed(from: Scope, at: Element, passings: Passing[], readsLocally: boolean): Passed[] {
  const copies = passings.flatMap((passing): Passed | Passed[] => {
    const { local } = passing;
    const isNarrow = local && readsLocally;
    const copyOf = (source: string, name: string, isTransient = false) => {
      beginFormula(from, { element: at.id }, [source]);
      const value = (isNarrow ? from.getLocal(source) : from.get(source)) ?? typed(name, null);
      return { name, value: passOn(from, { ...value, transient: isTransient || value.transient }), source, local };
    };
    if (passing.kind === "all") return from.names({ local: isNarrow }).map((name) => copyOf(name, name));
    const name = from.read(passing.target, at, toName);
    const { transient } = passing;
    if (passing.kind === "expression") {
      const { syntax } = passing.source;
      const value = passOn(from, { ...valueFrom(from, at, name, passing.source, { local: isNarrow }), transient });
      return { name, value, local, source: syntax.kind === "name" ? syntax.name : undefined };
    }
    return copyOf(passing.source, name, transient);
  });
  for (const { value } of copies) from.run.allowance.spend(sizeOfOperand(value.value));
  return copies;
}

/** For mappings that read an event's own data, and not variables. */
export function takenFrom(data: Map<string, TypedValue>, scope: Scope, at: Element, passings: Passing[]) {
  const names = new Map([...data].map(([name, value]) => [name, operandOfTyped(value)]));
  return passings.flatMap((passing): [string, TypedValue][] => {
    if (passing.kind === "all") return [...data];
    const name = scope.read(passing.target, at, toName);
    const value =
      passing.kind === "variable"
        ? (data.get(passing.source) ?? typed(name, null))
        : typedOperand(name, scope.evaluate(passing.source, at, { names, local: true }));
    return [[name, { ...value, transient: passing.transient }]];
  });
}

export function toNamed(values: Iterable<[string, TypedValue]>): NamedValue[] {
  return [...values].map(([name, value]) => ({ name, ...encode(value), ...(value.transient && { transient: true }) }));
}

export function fromNamed(values: NamedValue[]): Map<string, TypedValue> {
  return new Map(values.map((each) => [each.name, { ...decode(each), transient: each.transient }]));
}
