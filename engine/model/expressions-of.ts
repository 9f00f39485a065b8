import type { Expression } from "../expressions/expression.ts";
import { descendantsOf, type Syntax } from "../expressions/syntax.ts";
import type { FlowNode, Listener, ProcessModel } from "./graph.ts";

/** What the model does with an expression's value. */
export type Role = "condition" | "collection" | "assignee" | "candidates" | "number" | "date" | "text" | "other";

export interface Placed {
  expression: Expression;
  role: Role;
  /** Absent for the process's own listeners. A flow's expressions count as its source's. */
  node?: FlowNode;
}

function listenersAt(node: FlowNode): Listener[] {
  return [
    ...node.executionListeners,
    // A service task's own code is named, and bound, as a listener's is.
    ...(node.type === "serviceTask" && node.implementation.kind !== "external"
      ? [{ event: "execute", ...node.implementation }]
      : []),
    ...(node.type === "userTask" ? node.taskListeners : []),
    ...node.outgoing.flatMap((flow) => flow.executionListeners),
  ];
}

export function listenersOf(model: ProcessModel): Listener[] {
  return [...model.executionListeners, ...[...model.nodes.values()].flatMap(listenersAt)];
}

/** Every expression that a run of the process can evaluate, in file order. */
export function expressionsOf(model: ProcessModel): Placed[] {
  const placed: Placed[] = [];
  const add = (node: FlowNode | undefined, role: Role, ...expressions: (Expression | undefined)[]) => {
    for (const expression of expressions) if (expression) placed.push({ expression, role, node });
  };
  const addListeners = (node: FlowNode | undefined, listeners: Listener[]) => {
    for (const listener of listeners) {
      if (listener.kind === "expression") add(node, "other", listener.expression);
      if (listener.kind === "plugin") add(node, "other", ...listener.fields.values());
    }
  };
  addListeners(undefined, model.executionListeners);
  for (const node of model.nodes.values()) {
    const task = node.type === "userTask" ? node : undefined;
    const loop = node.multiInstance;
    if (!task?.countersign?.approvers) {
      add(node, "collection", loop?.collection);
      add(node, "number", loop?.cardinality);
      add(node, "assignee", task?.assignee);
      add(node, "candidates", ...(task?.candidateUsers ?? []));
      add(node, "other", ...(task?.candidateGroups ?? []));
    }
    add(node, "text", task?.title);
    add(node, "date", task?.dueDate);
    add(node, "date", task?.followUpDate);
    add(node, "number", task?.priority, node.jobPriority);
    if ("trigger" in node && node.trigger?.kind === "timer")
      add(node, "other", node.trigger.when, node.trigger.endDate);
    if (node.type === "serviceTask" && node.implementation.kind === "external") {
      add(node, "other", node.implementation.topic);
      add(node, "number", node.implementation.priority);
    }
    if (!task?.countersign) add(node, "condition", loop?.completionCondition);
    add(node, "condition", ...node.outgoing.map((flow) => flow.condition));
    addListeners(node, listenersAt(node));
  }
  return placed;
}

export function syntaxOf(model: ProcessModel): Syntax[] {
  return expressionsOf(model).flatMap(({ expression }) => descendantsOf(expression.syntax));
}

/** Names that the engine itself gives a meaning in expressions. */
export const builtInNames = new Set(["execution", "task", "authenticatedUserId", "currentTenantId"]);

/** The plain name that a chain such as `a.b.c` starts from. */
export function rootName(syntax: Syntax): string | undefined {
  if (syntax.kind === "name") return syntax.name;
  return syntax.kind === "member" ? rootName(syntax.target) : undefined;
}

/** Whether any of the conditions looks at a policy's verdict. */
export function readsVerdict(conditions: Expression[]): boolean {
  return conditions
    .flatMap(({ syntax }) => descendantsOf(syntax))
    .some((syntax) => "name" in syntax && (syntax.name === "nextSeqId" || syntax.name === "countersign:verdict"));
}
