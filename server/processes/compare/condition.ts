import type { Expression } from "../../../engine/expressions/expression.ts";
import type { Syntax } from "../../../engine/expressions/syntax.ts";
import { namesIn } from "../../../engine/expressions/variable-reads.ts";
import type { Field } from "../../../engine/forms/field.ts";
import { typeOf } from "../../../engine/forms/types/index.ts";
import { textsIn } from "../../../engine/model/namings.ts";
import type { Wording } from "./wording.ts";

const signs: Record<string, string> = { eq: "=", ne: "≠", lt: "<", gt: ">", le: "≤", ge: "≥", lte: "≤", gte: "≥" };

const sums: Record<string, string> = { add: "+", sub: "−", mul: "×", div: "÷" };

const holdsPeople = (field: Field | undefined) => Boolean(field && typeOf(field).holdsPeople);

/** By its fields' labels where it only compares them or does sums, and otherwise as it is written. */
export async function conditionText(words: Wording, condition: Expression): Promise<string> {
  const { t, model } = words;
  const namesPeople = namesIn(condition.syntax).some((name) => holdsPeople(words.field(name)));
  const person = await words.namer(namesPeople ? textsIn(condition) : []);

  /** A literal, as the field that it is held against would show it. */
  function valueText(left: Syntax, right: Syntax): string | undefined {
    const isNegative = right.kind === "unary" && right.operator === "negate";
    const literal = isNegative ? right.operand : right;
    if (literal.kind !== "literal" || literal.value === null || typeof literal.value === "boolean") return say(right);
    const field = left.kind === "name" ? words.field(left.name) : undefined;
    const written = `${isNegative ? "-" : ""}${literal.value}`;
    if (holdsPeople(field)) return person(written).name;
    const isText = typeof literal.value === "string";
    if (isText && !field?.options?.some(({ value }) => value === written) && !(field && typeOf(field).isDate))
      return say(right);
    const shown = left.kind === "name" ? model.shown.find(({ name }) => name === left.name) : undefined;
    return words.value(field ?? shown, written);
  }

  function comparison(left: Syntax, operator: string, right: Syntax): string | undefined {
    const value = right.kind === "literal" ? String(right.value) : undefined;
    const step = left.kind === "function" && left.name === "countersign:verdict" ? left.args[0] : undefined;
    const stepName = step?.kind === "literal" ? model.nodes.get(String(step.value))?.name : undefined;
    const isVerdict = stepName !== undefined || (left.kind === "name" && left.name === "nextSeqId");
    const verdict = /^(accept|reject)(ed)?$/.exec(value ?? "")?.[1];
    if (isVerdict && verdict && operator === "eq") return t("compare.verdict", { verdict, step: stepName ?? "none" });
    const [a, b] = [say(left), valueText(left, right)];
    if (a === undefined || b === undefined) return undefined;
    return operator === "contains"
      ? t("compare.contains", { a, b })
      : signs[operator] && `${a} ${signs[operator]} ${b}`;
  }

  function say(syntax: Syntax, within?: string): string | undefined {
    switch (syntax.kind) {
      case "literal":
        if (typeof syntax.value === "boolean") return words.yesNo(syntax.value);
        return typeof syntax.value === "string" ? `“${syntax.value}”` : String(syntax.value);
      case "name":
        return words.label(syntax.name);
      case "member": {
        const whole = syntax.key.kind === "literal" && syntax.key.value === "days" && say(syntax.target);
        return whole ? t("compare.daysOf", { field: whole }) : undefined;
      }
      case "function": {
        const [, operator] = /^(?:var|vars|variables):(\w+)$/.exec(syntax.name) ?? [];
        const [left, right, more] = syntax.args;
        return operator && left && right && !more ? comparison(left, operator, right) : undefined;
      }
      case "unary": {
        const inner = say(syntax.operand, syntax.operator === "negate" ? "sum" : undefined);
        if (inner === undefined) return undefined;
        const { operator, operand } = syntax;
        if (operator === "not" && operand.kind === "unary" && operand.operator === "empty")
          return t("compare.filled", { inner: say(operand.operand) ?? "" });
        return syntax.operator === "negate" ? `-${inner}` : t(`compare.${syntax.operator}`, { inner });
      }
      case "binary": {
        const { left, operator, right } = syntax;
        if (sums[operator]) {
          const [a, b] = [say(left, "sum"), say(right, "sum")];
          const sum = a && b && `${a} ${sums[operator]} ${b}`;
          return sum && within === "sum" ? `(${sum})` : sum;
        }
        if (operator !== "and" && operator !== "or") return comparison(left, operator, right);
        const [a, b] = [say(left, operator), say(right, operator)];
        const both = a && b && t(`compare.${operator}`, { a, b });
        return both && within && within !== operator ? `(${both})` : both;
      }
      default:
        return undefined;
    }
  }
  return say(condition.syntax) || condition.source;
}
