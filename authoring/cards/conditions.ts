import { ExpressionError } from "../../engine/expressions/syntax.ts";
import { type Lexeme, tokenize } from "../../engine/expressions/tokenizer.ts";
import type { Test } from "../../engine/forms/descriptor.ts";

/**
 * How each test is written, with F for the field and V for the value. What people type is compared through `var:`
 * functions: after a step, `F == 'agree'` would be taken for its approver's answer.
 */
const tests = {
  "at-least": { form: "F >= V", takes: "number", sign: "≥" },
  above: { form: "F > V", takes: "number", sign: ">" },
  "at-most": { form: "F <= V", takes: "number", sign: "≤" },
  below: { form: "F < V", takes: "number", sign: "<" },
  exactly: { form: "F == V", takes: "number", sign: "=" },
  "other-than": { form: "F != V", takes: "number", sign: "≠" },
  is: { form: "F == V", takes: "text", sign: "=" },
  "is-not": { form: "F != V", takes: "text", sign: "≠" },
  equals: { form: "var:eq(F, V)", takes: "text", sign: "=" },
  differs: { form: "!var:eq(F, V)", takes: "text", sign: "≠" },
  contains: { form: "var:contains(F, V)", takes: "text", sign: "∋" },
  lacks: { form: "!var:contains(F, V)", takes: "text", sign: "∌" },
  from: { form: "F >= V", takes: "text", sign: "≥" },
  before: { form: "F < V", takes: "text", sign: "<" },
  yes: { form: "F == true", takes: "nothing", sign: "✓" },
  no: { form: "F == false", takes: "nothing", sign: "✗" },
  filled: { form: "!empty F", takes: "nothing", sign: "≠ ∅" },
  empty: { form: "empty F", takes: "nothing", sign: "= ∅" },
} as const satisfies Record<Test, unknown>;

/** What is not chosen yet is "". `field` may name a member, as in `period.days`. */
export interface Clause {
  field: string;
  test: Test;
  value: string;
}

/** Holds if all clauses of any one group do. */
export type Rule = Clause[][];

export const blankClause: Clause = { field: "", test: "at-least", value: "" };

export const takes = (test: Test) => tests[test].takes;
/** Whether it names its field outright, which makes the engine require that field. */
export const needsField = (test: Test) => tests[test].form.startsWith("F");
export const signOf = (test: Test) => tests[test].sign;

/** JUEL reads a fraction as a double, which keeps 15 digits. A whole number keeps all. */
export const isExactNumber = (text: string) =>
  /^-?\d{1,40}$/.test(text) || (/^-?\d+\.\d+$/.test(text) && text.replace(/\D/g, "").length <= 15);

export const hasValue = ({ test, value }: Clause) =>
  takes(test) === "nothing" || (takes(test) === "number" ? isExactNumber(value) : value !== "");

/** A gap is written `?`, which no engine reads, so an unfinished rule cannot be published. */
export function expressionOf(rule: Rule): string {
  return `\${${rule.map((group) => group.map(clauseText).join(" && ")).join(" || ")}}`;
}

function clauseText(clause: Clause): string {
  const { field, test, value } = clause;
  const written = takes(test) === "number" ? value : `'${value.replace(/['\\]/g, "\\$&")}'`;
  const gap = takes(test) === "number" ? "?" : "(?)";
  return tests[test].form.replace(/[FV]/g, (slot) => (slot === "F" ? field || "?" : hasValue(clause) ? written : gap));
}

const spellings = new Map(
  Object.entries({ and: "&&", or: "||", not: "!", eq: "==", ne: "!=", lt: "<", gt: ">", le: "<=", ge: ">=" }),
);

/** Undefined for a condition that the tests above cannot say. */
export function ruleOf(expression: string): Rule | undefined {
  const lexemes = lexemesOf(expression.trim());
  const rule = lexemes && splitAt(lexemes, "||").map((group) => splitAt(group, "&&").map(clauseOf));
  return rule?.every((group): group is Clause[] => group.every(Boolean)) ? (rule as Rule) : undefined;
}

function lexemesOf(expression: string): Lexeme[] | undefined {
  if (!/^[$#]\{/.test(expression)) return undefined;
  try {
    const { lexemes, end } = tokenize(expression, 2);
    return end === expression.length ? lexemes.slice(0, -1) : undefined;
  } catch (error) {
    if (error instanceof ExpressionError) return undefined;
    throw error;
  }
}

const signIn = (lexeme: Lexeme | undefined) => spellings.get(lexeme?.text ?? "") ?? lexeme?.text;

function splitAt(lexemes: Lexeme[], sign: string): Lexeme[][] {
  const parts: Lexeme[][] = [[]];
  for (const lexeme of lexemes) {
    if (signIn(lexeme) === sign) parts.push([]);
    else parts.at(-1)?.push(lexeme);
  }
  return parts;
}

function clauseOf(lexemes: Lexeme[]): Clause | undefined {
  return (Object.keys(tests) as Test[]).map((test) => match(test, [...lexemes])).find(Boolean);
}

function match(test: Test, rest: Lexeme[]): Clause | undefined {
  const clause = { field: "", test, value: "" };
  for (const wanted of tokenize(`${tests[test].form}}`, 0).lexemes.slice(0, -1)) {
    if (wanted.text !== "F" && wanted.text !== "V") {
      if (signIn(rest.shift()) !== signIn(wanted)) return undefined;
      continue;
    }
    const taken = wanted.text === "F" ? takeField(rest) : takes(test) === "number" ? takeNumber(rest) : takeText(rest);
    if (taken === undefined) return undefined;
    clause[wanted.text === "F" ? "field" : "value"] = taken;
  }
  return rest.length ? undefined : clause;
}

/** Takes the expected tokens from the front of the condition, if they are there. */
const skip = (rest: Lexeme[], ...texts: string[]) =>
  texts.every((text, index) => rest[index]?.text === text) && Boolean(rest.splice(0, texts.length));

function takeField(rest: Lexeme[]): string | undefined {
  if (skip(rest, "?")) return "";
  const first = rest.shift();
  return first?.kind === "name" ? first.text + (skip(rest, ".", "days") ? ".days" : "") : undefined;
}

function takeNumber(rest: Lexeme[]): string | undefined {
  if (skip(rest, "?")) return "";
  const text = (skip(rest, "-") ? "-" : "") + rest.shift()?.text;
  return isExactNumber(text) ? text : undefined;
}

function takeText(rest: Lexeme[]): string | undefined {
  if (skip(rest, "(", "?", ")")) return "";
  const first = rest.shift();
  return first?.kind === "literal" && typeof first.value === "string" && first.value ? first.value : undefined;
}
