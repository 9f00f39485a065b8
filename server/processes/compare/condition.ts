import type { Expression } from "../../../engine/expressions/expression.ts";
import type { Syntax } from "../../../engine/expressions/syntax.ts";
import type { Wording } from "./wording.ts";

const signs: Record<string, string> = { eq: "=", ne: "≠", lt: "<", gt: ">", le: "≤", ge: "≥", lte: "≤", gte: "≥" };

/** By its fields' labels where it only compares them, and otherwise as it is written. */
export function conditionText(words: Wording, condition: Expression): string {
  const { t, model } = words;

  function comparison(left: Syntax, operator: string, right: Syntax): string | undefined {
    const value = right.kind === "literal" ? String(right.value) : undefined;
    const step = left.kind === "function" && left.name === "countersign:verdict" ? left.args[0] : undefined;
    const stepName = step?.kind === "literal" ? model.nodes.get(String(step.value))?.name : undefined;
    const isVerdict = stepName !== undefined || (left.kind === "name" && left.name === "nextSeqId");
    const verdict = /^(accept|reject)(ed)?$/.exec(value ?? "")?.[1];
    if (isVerdict && verdict && operator === "eq") return t("compare.verdict", { verdict, step: stepName ?? "none" });
    const options = left.kind === "name" ? words.field(left.name)?.options : undefined;
    const [a, b] = [say(left), options?.find((option) => option.value === value)?.label ?? say(right)];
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
        const inner = say(syntax.operand);
        if (inner === undefined) return undefined;
        return syntax.operator === "negate" ? `-${inner}` : t(`compare.${syntax.operator}`, { inner });
      }
      case "binary": {
        const { left, operator, right } = syntax;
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
