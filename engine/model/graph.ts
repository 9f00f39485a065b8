import type { Rule } from "../countersign/rule.ts";
import type { Expression } from "../expressions/expression.ts";
import type { Field, Outcome } from "../forms/field.ts";
import type { Dialect } from "./dialect.ts";
import type { Trigger } from "./triggers.ts";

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

/** Where a token stops, so that a job takes it further in a transaction of its own. */
export interface Async {
  before: boolean;
  /** Ahead of the end listeners. */
  leave: boolean;
  /** Behind them, once for each flow taken. */
  after: boolean;
  retryCycle?: Expression;
}

export interface MultiInstance {
  /** For each instance. */
  async: Async;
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
  boundaries: BoundaryEvent[];
  async: Async;
  jobPriority?: Expression;
}

export interface StartEvent extends Node<"startEvent"> {
  trigger?: Trigger;
  initiator?: string;
  form: Field[];
}

export interface EndEvent extends Node<"endEvent"> {
  outcome?: "approved" | "rejected" | "completed";
}

export interface CatchEvent extends Node<"intermediateCatchEvent"> {
  trigger: Trigger;
}

export interface BoundaryEvent extends Node<"boundaryEvent"> {
  trigger: Trigger;
  interrupting: boolean;
}

export type Implementation =
  | { kind: "external"; topic: Expression; priority?: Expression }
  | { kind: "expression"; expression: Expression; resultVariable?: string }
  | { kind: "plugin"; name: string; fields: Map<string, Expression> };

export interface ServiceTask extends Node<"serviceTask"> {
  implementation: Implementation;
  /** The model's own `property` extensions, which an outside worker can ask for. */
  properties: Map<string, string>;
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
  description?: Expression;
  formKey?: Expression;
  dueDate?: Expression;
  followUpDate?: Expression;
  priority?: Expression;
  taskListeners: Listener[];
  countersign?: Countersign;
  form: Field[];
  outcome?: Outcome;
}

export type FlowNode =
  | StartEvent
  | EndEvent
  | CatchEvent
  | BoundaryEvent
  | UserTask
  | ServiceTask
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
  /** Where a request that someone starts begins. */
  start?: StartEvent;
  jobPriority?: Expression;
  taskPriority?: Expression;
  /** Labels that the engine only keeps. */
  listing: { category?: string; versionTag?: string; historyDays?: number; startableInTasklist: boolean };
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
    for (const boundary of node.boundaries) reached.add(boundary);
  }
  return reached;
}

/** The conditions that route a token from a step that was completed to the next one. */
export function conditionsAfter(step: FlowNode): Expression[] {
  const routes = (node: FlowNode) => node.type !== "userTask";
  const passed = new Set([step]);
  for (const node of passed) for (const { target } of node.outgoing) if (routes(target)) passed.add(target);
  return [...passed].flatMap((node) => node.outgoing.flatMap(({ condition }) => condition ?? []));
}

export const isExternal = (node: FlowNode) => node.type === "serviceTask" && node.implementation.kind === "external";
