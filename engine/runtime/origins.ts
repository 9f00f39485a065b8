import { remembered } from "../base/remembered.ts";
import type { TypedValue } from "../base/value.ts";
import type { Expression } from "../expressions/expression.ts";
import { variablesRead } from "../expressions/variable-reads.ts";
import { allOf, formNames, type Names, pickingNames } from "../model/steering.ts";
import { placeOfKey } from "./readings.ts";
import type { Run } from "./run.ts";
import type { Scope } from "./scope.ts";
import type { Token } from "./state.ts";

// Which of the forms' values each value that the model sets was worked out from, through any number of variables and calls.

/** What works a value out: an expression or a script, by its text or hash, or else an element's component, plugin or call. */
export interface Formula {
  element: string;
  source?: string;
}

/** A form's value that went into another. */
export interface Origin {
  key: string;
  /** What read it. */
  by: Formula;
  /** The first variable on its way, and what read that. */
  via?: { key: string; by: Formula };
  isPassed?: true;
}

/** The formula that a token ran last. What the token sets next is its result. */
export interface Working {
  token: Token;
  formula: Formula;
  /** The expressions that are parts of it, and what it reads besides. */
  parts: Expression[];
  names: Names;
}

export function beginFormula({ run, token }: Scope, formula: Formula, names: Names, parts: Expression[] = []): void {
  run.working = { token, formula, names, parts };
}

/** For expressions that make one value together. */
export function beginExpressions(scope: Scope, element: string, parts: Expression[]): void {
  const { working } = scope.run;
  if (working?.token === scope.token && parts.length && parts.every((part) => working.parts.includes(part))) return;
  beginFormula(scope, { element, source: parts.map(({ source }) => source).join() }, [], parts);
}

/** For a plugin, which says only as it runs what it reads. */
export function alsoReads({ run: { working } }: Scope, name: string): void {
  if (working) working.names = allOf([working.names, [name]]);
}

const namesReadBy = remembered(({ syntax }: Expression) => variablesRead(syntax));

/** Values on their way into or out of a call, which another token sets. */
const passedOrigins = new WeakMap<TypedValue, Origin[]>();

/** A copy of the last formula's result that keeps its origins. */
export function passOn(scope: Scope, value: TypedValue): TypedValue {
  const copy = { ...value };
  const origins = originsOf(scope, value).map((each) => ({ ...each, isPassed: true as const }));
  passedOrigins.set(copy, origins);
  return copy;
}

/** Of a value that is about to be set here. */
export function originsOf(scope: Scope, value: TypedValue): Origin[] {
  const { run, token } = scope;
  const { working } = run;
  const passed = passedOrigins.get(value);
  if (passed || working?.token !== token) return passed ?? [];
  const model = run.modelOf(token);
  const fields = formNames(model);
  const known = run.instance.state.origins;
  const names = allOf([working.names, ...working.parts.map(namesReadBy)]);
  const origins = (names ?? scope.names()).flatMap((name): Origin[] => {
    if (!known && !fields.has(name)) return [];
    const key = scope.keyOf(name);
    const via = { key, by: working.formula };
    const earlier = (known?.[key] ?? []).map((each) => (each.isPassed ? each : { via, ...each }));
    return fields.has(name) ? [{ key, by: working.formula }, ...earlier] : earlier;
  });
  return [...new Map(origins.map((each) => [JSON.stringify(each), each])).values()];
}

/** The variables that pick a route or people and that a field's formula has gone into, each with its origins. */
export function pickersAfter(run: Run, field: string, formula: Formula): [string, Origin[]][] {
  const picks = (key: string) => run.models.some((model) => pickingNames(model).has(placeOfKey(run, key).name));
  return Object.entries(run.instance.state.origins ?? {}).filter(
    ([key, from]) => key !== field && picks(key) && from.some(({ by }) => isSameFormula(by, formula)),
  );
}

export function keepOrigins({ instance: { state } }: Run, key: string, origins: Origin[]): void {
  // A field that is worked out from itself stands for all that went into it. Only its caller needs to know more.
  const isAdjusted = origins.some((each) => each.key === key);
  const others = origins.filter((each) => each.key !== key && (!isAdjusted || each.isPassed));
  if (!others.length) delete state.origins?.[key];
  else {
    state.origins ??= {};
    state.origins[key] = others;
  }
}

export const isSameFormula = (a: Formula, b: Partial<Formula>) => a.element === b.element && a.source === b.source;
