import { descendantsOf, type Syntax } from "../../expressions/syntax.ts";
import { expressionsOf } from "../../model/expressions-of.ts";
import { type Finding, findingAt } from "../../model/finding.ts";
import { type ProcessModel, userTasksOf } from "../../model/graph.ts";

const isVerdict = (syntax: Syntax) => syntax.kind === "function" && syntax.name === "countersign:verdict";

/** A misspelt step or verdict is never equal to anything, so `!= 'rejcted'` sends a rejection on to payment. */
export function impossibleVerdict(model: ProcessModel): Finding[] {
  const routes = [
    ...new Set(
      userTasksOf(model).flatMap(({ countersign }) => (countersign ? [countersign.accept, countersign.reject] : [])),
    ),
  ];
  const valuesOf = (syntax: Syntax) => {
    if (isVerdict(syntax)) return ["accepted", "rejected"];
    return syntax.kind === "name" && syntax.name === "nextSeqId" && routes.length ? routes : undefined;
  };
  return expressionsOf(model).flatMap(({ expression, node }) =>
    descendantsOf(expression.syntax).flatMap((syntax) => {
      const found = (severity: Finding["severity"], subject: string, message: string) =>
        findingAt(node ?? model, { rule: "impossible-verdict", severity, subject, message });
      const [step] = isVerdict(syntax) && "args" in syntax ? syntax.args : [];
      if (step?.kind === "literal" && model.nodes.get(String(step.value))?.type !== "userTask") {
        return found(
          "error",
          String(step.value),
          `${expression.source} asks about the step "${step.value}", which this process does not have.`,
        );
      }
      if (syntax.kind !== "binary" || (syntax.operator !== "eq" && syntax.operator !== "ne")) return [];
      const values = valuesOf(syntax.left) ?? valuesOf(syntax.right);
      const tested = [syntax.left, syntax.right].find((side) => side.kind === "literal")?.value;
      if (!values || typeof tested !== "string" || tested === "" || values.includes(tested)) return [];
      return found(
        "warning",
        tested,
        `${expression.source} tests for "${tested}", but the verdict is only ever ${values.slice(0, 20).join(" or ")}.`,
      );
    }),
  );
}
