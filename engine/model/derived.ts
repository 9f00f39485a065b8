import { Expression } from "../expressions/expression.ts";
import { descendantsOf, type Syntax } from "../expressions/syntax.ts";
import { variablesRead } from "../expressions/variable-reads.ts";
import { sharedInAnalysis } from "./analysis.ts";
import { type Component, namesSetBy, requestExpressionsOf } from "./component.ts";
import { listenersOf, syntaxOf } from "./expressions-of.ts";
import { type CallActivity, implementationOf, type ProcessModel, type UserTask } from "./graph.ts";
import { expressionsIn, type Passing } from "./mappings.ts";
import { namesSetByScript, variablesReadByScript } from "./scripts.ts";

// Where a model's expressions and scripts can carry a hidden value to.

export interface Derivation {
  name: string;
  syntax: Syntax;
}

/** Stands for code that may read any variable. */
const anything: Syntax = { kind: "function", name: "", args: [] };

/** The variables that the model sets from others. */
export const derivationsIn = sharedInAnalysis(derivations);

function derivations(model: ProcessModel): Derivation[] {
  const mapped = [...model.nodes.values()].flatMap((node) => {
    const work = implementationOf(node);
    const results = work?.kind === "expression" && work.result ? [{ ...work.result, value: work.expression }] : [];
    const parameters = [...node.inputs, ...node.outputs, ...results].flatMap(({ name, value }) =>
      expressionsIn(value).map(({ syntax }) => ({ name, syntax })),
    );
    if (node.type === "callActivity") return [...parameters, ...derivationsOfCall(node)];
    return work?.kind === "component" ? [...parameters, ...derivationsOf(work)] : parameters;
  });
  const assigned = syntaxOf(model).flatMap((call) => {
    const [name, syntax] = call.kind === "method" && /^set\w*Variable/.test(call.name) ? call.args : [];
    return name?.kind === "literal" && syntax ? { name: String(name.value), syntax } : [];
  });
  const scripted = listenersOf(model).flatMap((listener) =>
    listener.kind === "script" ? eachFrom(namesSetByScript(listener), [readByScript(listener.source)]) : [],
  );
  return [...mapped, ...assigned, ...scripted];
}

/** The variables that a call sets, on the side that these mappings lead to. */
export function derivationsBy(passings: Passing[]): Derivation[] {
  return passings.flatMap((passing) => {
    const name = passing.kind !== "all" && passing.target.fixedText;
    return name ? { name, syntax: sourceOf(passing) } : [];
  });
}

function sourceOf(passing: Passing): Syntax {
  if (passing.kind === "all") return anything;
  return passing.kind === "variable" ? { kind: "name", name: passing.source } : passing.source.syntax;
}

/** What comes back from a called process may be made of anything that it was given. */
function derivationsOfCall({ ins, outs }: CallActivity): Derivation[] {
  const names = derivationsBy(outs).map(({ name }) => name);
  return eachFrom(names, ins.map(sourceOf));
}

/** What a component sets may come from anything that it sent or its script read. */
function derivationsOf(component: Component): Derivation[] {
  const { inputs, outputs } = component;
  const sent = [...inputs.map(({ value }) => value), ...requestExpressionsOf(component)].map(({ syntax }) => syntax);
  const read = component.type === "script" ? [...sent, readByScript(component.source)] : sent;
  return [
    ...outputs.map(({ name, value }) => ({ name, syntax: value.syntax })),
    ...eachFrom(namesSetBy(component), read),
  ];
}

const eachFrom = (names: string[], parts: Syntax[]): Derivation[] =>
  names.map((name) => ({ name, syntax: { kind: "template", parts } }));

function readByScript(source: string): Syntax {
  const names = variablesReadByScript(source);
  return names ? { kind: "template", parts: names.map((name) => ({ kind: "name", name })) } : anything;
}

/** What a step's listeners make its tasks' names from. */
export function renamingsAt({ taskListeners }: UserTask): Syntax[] {
  return taskListeners.flatMap((listener) => {
    if (listener.kind === "script") return listener.source.includes("setName") ? readByScript(listener.source) : [];
    const parts = listener.kind === "expression" ? descendantsOf(listener.expression.syntax) : [];
    return parts.flatMap((part) => (part.kind === "method" && part.name === "setName" ? part.args : []));
  });
}

export const mayRead = (expression: Syntax, names: Set<string>) =>
  names.size > 0 && (variablesRead(expression)?.some((name) => names.has(name)) ?? true);

const partsOf = ({ syntax }: Expression) => (syntax.kind === "template" ? syntax.parts : [syntax]);

/** The text with "…" for each part that may read one of these variables. */
export function masked(text: Expression, names: Set<string>): Expression {
  if (!mayRead(text.syntax, names)) return text;
  return new Expression(text.source, {
    kind: "template",
    parts: partsOf(text).map((part) => (mayRead(part, names) ? { kind: "literal", value: "…" } : part)),
  });
}

/** Its fixed words, with "…" for each expression. */
export const withoutValues = (text: Expression) =>
  partsOf(text)
    .map((part) => (part.kind === "literal" ? String(part.value) : "…"))
    .join("");
