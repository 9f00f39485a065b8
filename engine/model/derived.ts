import { Expression } from "../expressions/expression.ts";
import { descendantsOf, type Syntax } from "../expressions/syntax.ts";
import { type Component, namesSetBy, requestExpressionsOf } from "./component.ts";
import { syntaxOf } from "./expressions-of.ts";
import { implementationOf, type ProcessModel } from "./graph.ts";
import { expressionsIn } from "./mappings.ts";

// Where a model's expressions can carry a hidden value to.

/** The variables that the model sets from an expression. */
export function derivationsIn(model: ProcessModel): { name: string; syntax: Syntax }[] {
  const mapped = [...model.nodes.values()].flatMap((node) => {
    const work = implementationOf(node);
    const results =
      work?.kind === "component"
        ? derivationsOf(work)
        : work?.kind === "expression" && work.result
          ? [{ ...work.result, value: work.expression }]
          : [];
    return [...node.inputs, ...node.outputs, ...results].flatMap(({ name, value }) =>
      expressionsIn(value).map(({ syntax }) => ({ name, syntax })),
    );
  });
  const assigned = syntaxOf(model).flatMap((call) => {
    const [name, syntax] = call.kind === "method" && /^set\w*Variable/.test(call.name) ? call.args : [];
    return name?.kind === "literal" && syntax ? { name: String(name.value), syntax } : [];
  });
  return [...mapped, ...assigned];
}

/** A function, or a variable asked for by a computed name, could be reading any of them. */
export function mayRead(expression: Syntax, names: Set<string>): boolean {
  return descendantsOf(expression).some((syntax) => {
    if (syntax.kind === "name") return names.has(syntax.name);
    if (syntax.kind === "function") return !syntax.name.startsWith("countersign:");
    if (syntax.kind !== "method" || !syntax.name.startsWith("getVariable")) return false;
    const [name] = syntax.args;
    return name?.kind !== "literal" || names.has(String(name.value));
  });
}

/** The text with "…" for each part that may read one of these variables. */
export function masked(text: Expression, names: Set<string>): Expression {
  if (!names.size || !mayRead(text.syntax, names)) return text;
  const parts = text.syntax.kind === "template" ? text.syntax.parts : [text.syntax];
  return new Expression(text.source, {
    kind: "template",
    parts: parts.map((part) => (mayRead(part, names) ? { kind: "literal", value: "…" } : part)),
  });
}

/** What a component sets may come from anything that it sent. A script may have read any variable. */
function derivationsOf(component: Component): { name: string; value: Expression }[] {
  const { type, inputs, outputs } = component;
  const anything = type === "script" ? [new Expression(type, { kind: "function", name: type, args: [] })] : [];
  const sent = [...inputs.map(({ value }) => value), ...requestExpressionsOf(component), ...anything];
  return [...outputs, ...namesSetBy(component).flatMap((name) => sent.map((value) => ({ name, value })))];
}
