import type { Expression } from "../expressions/expression.ts";

// How values get into and out of an element.

/** The value of one of Camunda's input or output parameters. */
export type Template = Expression | null | Template[] | Map<Expression, Template>;

export interface Parameter {
  name: string;
  value: Template;
}

/** An `in` or `out` of a call or a signal. `local` limits the element's own side to its own variables. */
export type Passing = { local: boolean } & (
  | { kind: "all" }
  | { kind: "variable"; source: string; target: Expression; transient: boolean }
  | { kind: "expression"; source: Expression; target: Expression; transient: boolean }
);

/** Gathers a value from each instance of a multi-instance activity into a list. */
export interface Aggregation {
  target: Expression;
  /** One variable's value for each instance, or an object of several. */
  item: string | { source: string | Expression; target: Expression }[];
  /** Whether the list exists while instances still run. */
  isOverview: boolean;
  isTransient: boolean;
  /** Flowable's form, under which an instance keeps every variable that it sets. */
  isolates: boolean;
}

export function expressionsIn(template: Template): Expression[] {
  if (Array.isArray(template)) return template.flatMap(expressionsIn);
  if (template instanceof Map) return [...template].flatMap(([key, value]) => [key, ...expressionsIn(value)]);
  return template ? [template] : [];
}
