import type { Rule } from "../countersign/rule.ts";
import type { Expression } from "../expressions/expression.ts";
import type { Field, Outcome } from "../forms/field.ts";
import type { Dialect } from "./dialect.ts";

export interface Element {
  id: string;
  name?: string;
  line: number;
  executionListeners: Listener[];
}

export type Listener = { event: string } & (
  | { kind: "plugin"; name: string; fields: Map<string, Expression> }
  | { kind: "expression"; expression: Expression }
  | { kind: "policy" }
);

export interface SequenceFlow extends Element {
  source: FlowNode;
  target: FlowNode;
  condition?: Expression;
}

export interface MultiInstance {
  sequential: boolean;
  collection?: Expression;
  cardinality?: Expression;
  elementVariable?: string;
  indexVariable: string;
  completionCondition?: Expression;
}

interface Node<Type extends string> extends Element {
  type: Type;
  documentation?: string;
  incoming: SequenceFlow[];
  /** In file order, which decides between an exclusive gateway's true flows. */
  outgoing: SequenceFlow[];
  defaultFlow?: SequenceFlow;
  multiInstance?: MultiInstance;
}

export interface StartEvent extends Node<"startEvent"> {
  initiator?: string;
  form: Field[];
}

export interface EndEvent extends Node<"endEvent"> {
  outcome?: "approved" | "rejected" | "completed";
}

export type ApproverSource = { kind: "person"; id: string } | { kind: "group"; id: string } | { kind: "manager" };

export interface Countersign {
  policy: string;
  /** Absent while no plugin registers the policy. */
  rule?: Rule;
  /** The values of `nextSeqId` after each verdict. */
  accept: string;
  reject: string;
  rejectionEndsRequest: boolean;
  /** Replaces the model's own collection or assignee. */
  approvers?: ApproverSource[];
}

export interface UserTask extends Node<"userTask"> {
  title?: Expression;
  assignee?: Expression;
  candidateUsers: Expression[];
  candidateGroups: Expression[];
  dueDate?: Expression;
  priority?: Expression;
  taskListeners: Listener[];
  countersign?: Countersign;
  form: Field[];
  outcome?: Outcome;
}

export type FlowNode =
  | StartEvent
  | EndEvent
  | UserTask
  | Node<"task">
  | Node<"manualTask">
  | Node<"exclusiveGateway">
  | Node<"parallelGateway">;

export type NodeOf<Type extends FlowNode["type"]> = Extract<FlowNode, { type: Type }>;

export interface ProcessModel extends Element {
  documentation?: string;
  executable: boolean;
  dialect: Dialect;
  nodes: Map<string, FlowNode>;
  flows: SequenceFlow[];
  start?: StartEvent;
  /** Classes, beans, functions and policies that the model names and nothing implements. */
  unbound: string[];
}

export const isGateway = (node: FlowNode) => node.type === "exclusiveGateway" || node.type === "parallelGateway";

/** A step whose holders say yes or no, as opposed to a piece of work. */
export const isApproval = (task: UserTask) => Boolean(task.countersign ?? task.outcome);

export function userTasksOf(model: ProcessModel): UserTask[] {
  return [...model.nodes.values()].filter((node) => node.type === "userTask");
}

export function label({ id, name }: Pick<Element, "id" | "name">): string {
  return name && name !== id ? `"${name}" (${id})` : `"${id}"`;
}

/** The nodes reached from `start`, which is included. Flows are followed only out of nodes that `passes`. */
export function reachable(start: FlowNode, passes: (node: FlowNode) => boolean): Set<FlowNode> {
  const reached = new Set([start]);
  for (const node of reached) {
    if (passes(node)) for (const flow of node.outgoing) reached.add(flow.target);
  }
  return reached;
}

/** The conditions that route a token from a step to the next one. */
export function conditionsAfter(step: FlowNode): Expression[] {
  const routes = (node: FlowNode) => node === step || node.type !== "userTask";
  const flows = [...reachable(step, routes)].filter(routes).flatMap((node) => node.outgoing);
  return flows.flatMap(({ condition }) => condition ?? []);
}
