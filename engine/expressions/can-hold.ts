// Whether any values at all would make a condition true. Comparisons with literals are tried at, between and beyond
// those literals. Anything else may come out either way, so a "no" is certain and a "yes" is not.
import { Decimal } from "../base/value.ts";
import type { Syntax } from "./syntax.ts";
import { withPlainReads } from "./variable-reads.ts";

/** What a form promises about a variable. */
export interface Range {
  isRequired?: boolean;
  isWhole?: boolean;
  options?: string[];
}

type Sample = Decimal | string | boolean | null;
type Literal = NonNullable<Sample>;

interface Comparison {
  key: string;
  tested: Syntax;
  operator: keyof typeof mirrored;
  literal: Literal;
}

type Formula = Comparison | { not: Formula } | { all: Formula[] } | { any: Formula[] };

const mirrored = { eq: "eq", ne: "ne", lt: "gt", le: "ge", gt: "lt", ge: "le" } as const;
const isComparing = (operator: string): operator is Comparison["operator"] => operator in mirrored;

/** The comparisons that may still be made. Once they are spent, every answer is yes. */
export interface Budget {
  left: number;
}

interface Trying {
  rangeOf?(tested: Syntax): Range;
  /** Share one between calls to bound them all. */
  budget?: Budget;
}

/** So that one hard condition leaves some for the others. */
const mostPerCall = 50_000;

/** Whether all of `holding` can be true while all of `failing` are false. */
export function canHold(holding: Syntax[], failing: Syntax[], trying: Trying = {}): boolean {
  const { rangeOf = () => ({}), budget = { left: mostPerCall } } = trying;
  if (budget.left <= 0) return true;
  const floor = Math.max(0, budget.left - mostPerCall);
  const parts = (conditions: Syntax[]) => conditions.map((each) => formulaOf(withPlainReads(each)));
  const formula = { all: [...parts(holding), { not: { any: parts(failing) } }] };
  const comparisons = comparisonsIn(formula);
  const byKey = new Map<string, Comparison[]>();
  for (const each of comparisons) {
    const same = byKey.get(each.key) ?? [];
    same.push(each);
    byKey.set(each.key, same);
  }
  // Reading a comparison costs far more than making it.
  budget.left -= 20 * comparisons.length;
  const keys = [...byKey].map(([key, tests]) => ({ key, samples: samplesFor(tests, rangeOf) }));
  const values = new Map<string, Sample>();
  const search = (depth: number): boolean => {
    budget.left -= comparisons.length;
    const answer = budget.left < floor || truthOf(formula, values);
    const next = keys[depth];
    if (answer !== undefined || !next) return answer ?? true;
    const isFound = next.samples.some((sample) => values.set(next.key, sample) && search(depth + 1));
    values.delete(next.key);
    return isFound;
  };
  return search(0);
}

function formulaOf(syntax: Syntax): Formula {
  if (syntax.kind === "literal" && typeof syntax.value === "boolean") return syntax.value ? { all: [] } : { any: [] };
  if (syntax.kind === "unary" && syntax.operator === "not") return { not: formulaOf(syntax.operand) };
  if (syntax.kind !== "binary") return comparing(syntax, "eq", true);
  const { operator, left, right } = syntax;
  if (operator === "and") return { all: [formulaOf(left), formulaOf(right)] };
  if (operator === "or") return { any: [formulaOf(left), formulaOf(right)] };
  const [before, after] = [literalIn(left), literalIn(right)];
  if (isComparing(operator) && after !== undefined) return comparing(left, operator, after);
  if (isComparing(operator) && before !== undefined) return comparing(right, mirrored[operator], before);
  return comparing(syntax, "eq", true);
}

/** A variable that is compared both as a number and as text counts as two, since JUEL converts it for each. */
function comparing(tested: Syntax, operator: Comparison["operator"], literal: Literal): Comparison {
  const text = JSON.stringify(tested, (_, value) => (typeof value === "bigint" ? `${value}n` : value));
  return { key: `${typeof literal} ${text}`, tested, operator, literal };
}

function literalIn(syntax: Syntax): Literal | undefined {
  if (syntax.kind === "unary" && syntax.operator === "negate") {
    const inner = literalIn(syntax.operand);
    return typeof inner === "object" ? inner.neg() : undefined;
  }
  if (syntax.kind !== "literal" || syntax.value === null) return undefined;
  const { value } = syntax;
  return typeof value === "number" || typeof value === "bigint" ? new Decimal(String(value)) : value;
}

function comparisonsIn(formula: Formula): Comparison[] {
  if ("key" in formula) return [formula];
  return ("not" in formula ? [formula.not] : "all" in formula ? formula.all : formula.any).flatMap(comparisonsIn);
}

/** One value for each way in which these comparisons of one thing can come out. */
function samplesFor(tests: Comparison[], rangeOf: (tested: Syntax) => Range): Sample[] {
  const { isRequired, isWhole, options } = tests[0] ? rangeOf(tests[0].tested) : {};
  const unset = isRequired ? [] : [null];
  const literals = tests.map(({ literal }) => literal);
  if (typeof literals[0] === "boolean") return [true, false, ...unset];
  if (typeof literals[0] === "string")
    return [...(options ?? ["", ...literals.flatMap((text) => [String(text), `${text}\0`])]), ...unset];
  const points = literals.filter((each) => typeof each === "object").sort((a, b) => a.cmp(b));
  const around = points.flatMap((point, index) =>
    isWhole
      ? [point.ceil().minus(1), point.floor(), point.floor().plus(1)]
      : [point.minus(1), point, point.plus(points[index + 1] ?? point.plus(2)).div(2)],
  );
  return [...around, ...unset];
}

/** Undefined while it depends on something that has no value yet. */
function truthOf(formula: Formula, values: Map<string, Sample>): boolean | undefined {
  if ("key" in formula) {
    const sample = values.get(formula.key);
    return sample === undefined ? undefined : holds(formula, sample);
  }
  if ("not" in formula) {
    const inner = truthOf(formula.not, values);
    return inner === undefined ? undefined : !inner;
  }
  const [parts, decisive] = "all" in formula ? [formula.all, false] : [formula.any, true];
  const answers = parts.map((part) => truthOf(part, values));
  if (answers.includes(decisive)) return decisive;
  return answers.includes(undefined) ? undefined : !decisive;
}

function holds({ operator, literal }: Comparison, sample: Sample): boolean {
  if (sample === null) return operator === "ne";
  const order =
    typeof sample === "object" ? sample.cmp(literal as Decimal) : Number(sample > literal) - Number(sample < literal);
  return { eq: order === 0, ne: order !== 0, lt: order < 0, le: order <= 0, gt: order > 0, ge: order >= 0 }[operator];
}
