import { Expression } from "../expressions/expression.ts";
import { descendantsOf, type Syntax } from "../expressions/syntax.ts";
import { withPlainReads } from "../expressions/variable-reads.ts";
import { sharedInAnalysis, spendEffort } from "./analysis.ts";
import { expressionsOfComponent } from "./component.ts";
import { type FlowNode, implementationOf, type Listener, type ProcessModel, triggerOf } from "./graph.ts";
import { expressionsIn, type Passing } from "./mappings.ts";

/** What the model does with an expression's value. */
export type Role =
  /** `optional` may read what is not set; `inner` reads the variables of a called process, or an error's data. */
  "optional" | "inner" | "condition" | "collection" | "assignee" | "candidates" | "number" | "date" | "text" | "other";

export interface Placed {
  expression: Expression;
  role: Role;
  /** Absent for the process's own listeners. A flow's expressions count as its source's. */
  node?: FlowNode;
  /** Names that are no variables in this expression. */
  locals?: string[];
  /** Set where its value is only sent on, and an empty one will do. */
  mayBeEmpty?: boolean;
}

export function listenersAt(node: FlowNode): Listener[] {
  return [
    ...node.executionListeners,
    // A service task's own code is named, and bound, as a listener's is.
    ...[implementationOf(node) ?? []]
      .flat()
      .flatMap((code) => (code.kind === "external" || code.kind === "component" ? [] : { event: "execute", ...code })),
    ...(node.type === "userTask" ? node.taskListeners : []),
    ...node.outgoing.flatMap((flow) => flow.executionListeners),
  ];
}

export function listenersOf(model: ProcessModel): Listener[] {
  return [...model.executionListeners, ...[...model.nodes.values()].flatMap(listenersAt)];
}

/** Every expression that a run of the process can evaluate, in file order. */
export const expressionsOf = sharedInAnalysis(placedIn);

function placedIn(model: ProcessModel): Placed[] {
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
      for (const user of task?.candidateUsers ?? []) add(node, "candidates", user);
      for (const group of task?.candidateGroups ?? []) add(node, "other", group);
    }
    add(node, "text", task?.title);
    add(node, "date", task?.dueDate);
    add(node, "date", task?.followUpDate);
    add(node, "number", task?.priority, node.jobPriority);
    add(
      node,
      "optional",
      task?.description,
      task?.formKey,
      node.skip,
      node.skipsIf,
      ...node.outgoing.map((flow) => flow.skip),
    );
    add(node, "condition", loop?.standard?.condition, node.type === "complexGateway" ? node.activation : undefined);
    add(node, "other", ...[...node.inputs, ...node.outputs].flatMap(({ value }) => expressionsIn(value)));
    const trigger = triggerOf(node);
    if (trigger?.kind === "timer") add(node, "other", trigger.when, trigger.endDate);
    if (trigger?.kind === "message" || trigger?.kind === "signal") add(node, "other", trigger.name);
    if (trigger?.kind === "signal") add(node, "other", trigger.businessKey, ...sourcesOf(trigger.payload));
    if (trigger?.kind === "error")
      add(node, node.type === "endEvent" ? "other" : "inner", ...sourcesOf(trigger.payload));
    if (trigger?.kind === "conditional")
      add(node, node.type === "startEvent" && !node.parent ? "condition" : "optional", trigger.condition);
    const work = implementationOf(node);
    if (work?.kind === "component")
      for (const each of expressionsOfComponent(work)) placed.push({ ...each, role: "other", node });
    if (work?.kind === "external") {
      add(node, "other", work.topic);
      add(node, "number", work.priority);
      add(node, "optional", ...work.errors.map(({ condition }) => condition));
    }
    if (node.type === "callActivity") {
      add(node, "other", node.called, node.businessKey, ...sourcesOf(node.ins));
      add(node, "inner", ...sourcesOf(node.outs));
    }
    if (!task?.countersign) add(node, "condition", loop?.completionCondition);
    add(node, "condition", ...node.outgoing.map((flow) => flow.condition));
    addListeners(node, listenersAt(node));
  }
  return placed;
}

function sourcesOf(passings: Passing[]): Expression[] {
  return passings.flatMap((passing) => {
    if (passing.kind === "variable") return new Expression(passing.source, { kind: "name", name: passing.source });
    return passing.kind === "expression" ? passing.source : [];
  });
}

export const syntaxOf = sharedInAnalysis((model: ProcessModel): Syntax[] =>
  expressionsOf(model).flatMap(({ expression }) => descendantsOf(expression.syntax)),
);

/** Whether any of the conditions looks at a policy's verdict. */
export function readsVerdict(conditions: Expression[]): boolean {
  spendEffort(20 * conditions.length);
  return conditions
    .flatMap(({ syntax }) => descendantsOf(withPlainReads(syntax)))
    .some((syntax) => "name" in syntax && (syntax.name === "nextSeqId" || syntax.name === "countersign:verdict"));
}
