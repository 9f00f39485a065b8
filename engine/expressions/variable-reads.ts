import { remembered } from "../base/remembered.ts";
import { functions, takesName } from "./functions.ts";
import { type BinaryOperator, childrenOf, descendantsOf, type Syntax, withChildren } from "./syntax.ts";

// An expression can read a variable by its name, through `execution` or `task`, or through one of Flowable's functions.
// Whatever looks at an expression without running it goes through here, so that it sees them all.

const comparisons: [BinaryOperator, RegExp][] = [
  ["eq", /:(equals|eq)$/],
  ["ne", /:(notEquals|ne)$/],
  ["lt", /:(lowerThan|lessThan|lt)$/],
  ["le", /:(lowerThanOrEquals|lessThanOrEquals|lte)$/],
  ["gt", /:(greaterThan|gt)$/],
  ["ge", /:(greaterThanOrEquals|gte)$/],
];

/**
 * The expression with each read of a variable spelt as its bare name: `vars:gt(amount, 5)` becomes `amount > 5`. It is
 * for analysis only, because the two differ where the variable is not set.
 */
export const withPlainReads = remembered(rewritten);

function rewritten(written: Syntax): Syntax {
  const name = nameAskedFor(written);
  const syntax = withChildren(written, rewritten);
  if (!name) return syntax;
  const isEmpty: Syntax = { kind: "unary", operator: "empty", operand: name };
  const isPresent: Syntax = { kind: "unary", operator: "not", operand: isEmpty };
  if (syntax.kind === "method") return /^(has|contains)/.test(syntax.name) ? isPresent : name;
  if (syntax.kind !== "function" || /:get(OrDefault)?$/.test(syntax.name)) return name;
  if (/:(isEmpty|empty)$/.test(syntax.name)) return isEmpty;
  if (/:(exists?|isNotEmpty|notEmpty)$/.test(syntax.name)) return isPresent;
  const [, ...args] = syntax.args;
  const [operator] = comparisons.find(([, spellings]) => spellings.test(syntax.name)) ?? [];
  if (operator && args[0]) return { kind: "binary", operator, left: name, right: args[0] };
  return { kind: "method", target: name, name: syntax.name, args };
}

function nameAskedFor(syntax: Syntax): Syntax | undefined {
  const quoted = (key: Syntax | undefined): Syntax | undefined =>
    key?.kind === "literal" && typeof key.value === "string" ? { kind: "name", name: key.value } : undefined;
  if (syntax.kind === "member") return isAllVariables(syntax.target) ? quoted(syntax.key) : undefined;
  if (syntax.kind !== "function" && syntax.kind !== "method") return undefined;
  const [first] = syntax.args;
  if (syntax.kind === "method") {
    const isLookUp = isAllVariables(syntax.target) && /^(get|getOrDefault|containsKey)$/.test(syntax.name);
    return isLookUp || /^(get|has)Variable(Local)?$/.test(syntax.name) ? quoted(first) : undefined;
  }
  if (!takesName(syntax.name)) return undefined;
  return first?.kind === "name" ? first : quoted(first);
}

const isAllVariables = (syntax: Syntax) => syntax.kind === "method" && syntax.name === "getVariables";

/** The names that it reads, among them those of the engine's own objects, such as `execution`. */
export const namesIn = (syntax: Syntax): string[] =>
  descendantsOf(withPlainReads(syntax)).flatMap((part) => (part.kind === "name" ? part.name : []));

/** Those that it reads by their bare names, and so fails without. */
export function namesSpeltOut(syntax: Syntax, found: string[] = []): string[] {
  if (syntax.kind === "name") found.push(syntax.name);
  const isLookUp = syntax.kind === "function" && takesName(syntax.name);
  for (const child of childrenOf(syntax).slice(isLookUp ? 1 : 0)) namesSpeltOut(child, found);
  return found;
}

/** A plugin's function can read any variable, and what it does with them is not in the model. */
export const callsPlugin = (syntax: Syntax) =>
  descendantsOf(syntax).some((part) => part.kind === "function" && !functions.has(part.name));

/** The variables that it reads. Undefined where it may read any: by a plugin's function, a computed name, or all at once. */
export function variablesRead(syntax: Syntax): string[] | undefined {
  const isLookUp = (part: Syntax) =>
    (part.kind === "method" && /^(get|has)Variable/.test(part.name)) ||
    (part.kind === "function" && takesName(part.name));
  if (callsPlugin(syntax) || descendantsOf(withPlainReads(syntax)).some(isLookUp)) return undefined;
  return namesIn(syntax).filter((name) => !builtInNames.has(name));
}

/** Names that the engine itself gives a meaning in expressions. */
export const builtInNames = new Set(["execution", "task", "externalTask", "authenticatedUserId", "currentTenantId"]);
