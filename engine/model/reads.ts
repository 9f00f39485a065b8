import { childrenOf, descendantsOf, type Literal, type Syntax } from "../expressions/syntax.ts";
import { builtInNames, namesIn, namesSpeltOut, withPlainReads } from "../expressions/variable-reads.ts";
import { sharedInAnalysis, spendEffort } from "./analysis.ts";
import { expressionsOf, type Placed, type Role } from "./expressions-of.ts";
import type { FlowNode, ProcessModel } from "./graph.ts";
import { expressionsIn } from "./mappings.ts";

/** What an expression takes a variable for. `equals` is a test against a literal; `presence` is `empty` or `== null`. */
export type Use = "people" | "person" | "list" | "number" | "date" | "boolean" | "equals" | "text" | "presence" | "any";

export interface Read {
  name: string;
  /** The properties read from it: `order.total` has `["total"]`. */
  path: string[];
  use: Use;
  literal?: Literal;
  /** Set where it is looked up in a way that does not fail if it is unset. */
  isLenient?: boolean;
  /** Set where it is sent on as it is, and may be empty. */
  isPassedOn?: boolean;
  node?: FlowNode;
}

const useOfRole: Record<Exclude<Role, "optional" | "inner">, Use> = {
  condition: "boolean",
  collection: "list",
  assignee: "person",
  candidates: "people",
  number: "number",
  date: "date",
  text: "text",
  other: "any",
};

export const counters = ["nrOfInstances", "nrOfActiveInstances", "nrOfCompletedInstances"];

export const readsOf = sharedInAnalysis((model: ProcessModel): Read[] => expressionsOf(model).flatMap(readsIn));

export function readsIn({ expression, role, node, locals: own = [], mayBeEmpty }: Placed): Read[] {
  // Nobody is asked for these: a requester who could set what a skipExpression reads could skip their approvers.
  if (role === "optional" || role === "inner") return [];
  const use = role === "collection" && node && listsPeople(node) ? "people" : useOfRole[role];
  // A collection may be given as a variable's bare name.
  const bare = role === "collection" ? expression.fixedText : undefined;
  const reads = classify(bare ? { kind: "name", name: bare } : withPlainReads(expression.syntax), use);
  const plain = new Set(namesSpeltOut(expression.syntax));
  const parts = expression.syntax.kind === "template" ? expression.syntax.parts : [expression.syntax];
  const isPassedOn = mayBeEmpty && parts.every(({ kind }) => kind === "name" || kind === "literal");
  spendEffort(20 + 20 * reads.length);
  return reads
    .filter(({ name }) => !builtInNames.has(name) && !own.includes(name) && !isLocalAt(node, name))
    .map((read) => ({ ...read, node, isLenient: !bare && !plain.has(read.name), isPassedOn }));
}

const isLocalAt = (node: FlowNode | undefined, name: string): boolean =>
  node !== undefined && (localsOf(node).has(name) || isLocalAt(node.parent, name));

/** The names that the engine or the model sets on entering a node. */
const localsOf = sharedInAnalysis((node: FlowNode) => {
  const loop = node.multiInstance;
  return new Set([
    ...(loop ? [loop.elementVariable, loop.indexVariable, ...counters] : []),
    ...node.inputs
      .filter(({ name, value }) => !expressionsIn(value).some((each) => namesIn(each.syntax).includes(name)))
      .map(({ name }) => name),
    ...(node.type === "subProcess" ? node.data.keys() : []),
    ...(node.type === "complexGateway" ? ["activationCount"] : []),
  ]);
});

function listsPeople(node: FlowNode, item = node.multiInstance?.elementVariable): boolean {
  if (node.type === "subProcess") return node.children.some((child) => item && listsPeople(child, item));
  if (node.type !== "userTask") return false;
  const takers = [node.assignee ?? [], node.candidateUsers].flat();
  if (!takers.length) return Boolean(node.countersign) && !node.candidateGroups.length;
  return takers.some(({ syntax }) => syntax.kind === "name" && syntax.name === item);
}

function classify(syntax: Syntax, use: Use, literal?: Literal): Read[] {
  const all = (parts: Syntax[], partUse: Use) => parts.flatMap((part) => classify(part, partUse));
  switch (syntax.kind) {
    case "name":
      return [{ name: syntax.name, path: [], use, literal }];
    case "member": {
      const key = syntax.key.kind === "literal" ? syntax.key.value : undefined;
      if (typeof key === "bigint") return classify(syntax.target, use === "person" ? "people" : "list");
      const isChain = descendantsOf(syntax.target).every(
        (part) =>
          part.kind === "name" || part.kind === "member" || (part.kind === "literal" && typeof part.value === "string"),
      );
      const reads = isChain ? classify(syntax.target, use, literal) : [];
      if (typeof key !== "string" || reads.length !== 1) return all(childrenOf(syntax), "any");
      return reads.map((read) => ({ ...read, path: [...read.path, key] }));
    }
    case "method": {
      const isNumber = /^(int|long|double|number)Value$/.test(syntax.name);
      const target = classify(syntax.target, syntax.name === "size" ? "list" : isNumber ? "number" : "any");
      return [...target, ...all(syntax.args, "any")];
    }
    case "function":
      return all(syntax.args, "any");
    case "unary":
      return classify(
        syntax.operand,
        ({ not: "boolean", negate: "number", empty: "presence" } as const)[syntax.operator],
      );
    case "binary":
      return classifyBinary(syntax);
    case "choice":
      return [...classify(syntax.test, "boolean"), ...all([syntax.ifTrue, syntax.ifFalse], use)];
    case "template":
      return all(syntax.parts, use === "text" ? "text" : "any");
    case "literal":
      return [];
  }
}

function classifyBinary({ operator, left, right }: Extract<Syntax, { kind: "binary" }>): Read[] {
  const side = (syntax: Syntax, other: Syntax): Read[] => {
    if (operator === "and" || operator === "or") return classify(syntax, "boolean");
    if (operator !== "eq" && operator !== "ne") return classify(syntax, "number");
    if (other.kind !== "literal") return classify(syntax, "any");
    if (other.value === null || other.value === "") return classify(syntax, "presence");
    const isBoolean = /^(true|false)$/.test(String(other.value));
    return isBoolean ? classify(syntax, "boolean") : classify(syntax, "equals", other.value);
  };
  return [...side(left, right), ...side(right, left)];
}
