import type { Language } from "../base/language.ts";
import type { TypedValue } from "../base/value.ts";
import type { Expression } from "../expressions/expression.ts";
import type { Field, Outcome } from "../forms/field.ts";
import type { Rule } from "../policies/rule.ts";
import type { HostCode, RouteField } from "./bindings.ts";
import type { Component } from "./component.ts";
import type { FlowSettings } from "./component-settings.ts";
import type { Dialect } from "./dialect.ts";
import type { ShownVariable } from "./extensions/show.ts";
import type { Aggregation, Parameter, Passing } from "./mappings.ts";
import type { Script } from "./scripts.ts";
import type { StepSettings } from "./step-settings.ts";
import type { Glossary } from "./translated.ts";
import type { Message, Timer, Trigger } from "./triggers.ts";

export interface Element {
  id: string;
  name?: string;
  /** On a translated copy. A name can mean something, as "Rejected" on an end does, and then `writtenName` counts. */
  original?: string;
  line: number;
  executionListeners: Listener[];
}

export type Code =
  | { kind: "plugin"; name: string; fields: Map<string, Expression> }
  | { kind: "expression"; expression: Expression }
  | ({ kind: "script"; name: string } & Script);

/** A task listener on `timeout` has a `timer`. */
export type Listener = { event: string; timer?: Timer } & (Code | { kind: "policy" });

/** A date keeps its text too. */
export type DataObject = TypedValue & { dateText?: string };

export interface SequenceFlow extends Element {
  source: FlowNode;
  target: FlowNode;
  condition?: Expression;
  hasBlankCondition?: boolean;
  /** Replaces the condition while skipping is switched on. */
  skip?: Expression;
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
  aggregations: Aggregation[];
  /** Set for a standard loop, which runs as a sequential one whose length is not known ahead. */
  standard?: { condition?: Expression; testBefore: boolean; maximum?: number };
}

interface Node<Type extends string> extends Element {
  type: Type;
  /** The subprocess around it, if there is one. */
  parent?: SubProcess;
  documentation?: string;
  incoming: SequenceFlow[];
  /** In file order, which decides between an exclusive gateway's true flows. */
  outgoing: SequenceFlow[];
  defaultFlow?: SequenceFlow;
  multiInstance?: MultiInstance;
  boundaries: BoundaryEvent[];
  async: Async;
  jobPriority?: Expression;
  skip?: Expression;
  /** Our own skip condition, which needs no switch. */
  skipsIf?: Expression;
  /** For all instances of a loop together. */
  timeoutMs?: number;
  inputs: Parameter[];
  outputs: Parameter[];
  isForCompensation: boolean;
  /** Whether a return may make it do its work outside a second time. */
  repeatable?: boolean;
  /** The activity that undoes this one. */
  compensation?: FlowNode;
}

/** What a process and a subprocess share. */
export interface Container {
  children: FlowNode[];
  /** Data objects, which are set as variables on entry. */
  data: Map<string, DataObject>;
}

export interface StartEvent extends Node<"startEvent"> {
  trigger?: Trigger;
  /** Of an event subprocess. */
  interrupting: boolean;
  initiator?: string;
  form: Field[];
  /** False where its form is inferred. */
  declaresForm: boolean;
  /** The fields of its form that stand for a request in lists and mail. */
  titleField?: string;
  summaryFields?: string[];
}

export interface ThrowEvent<Type extends string> extends Node<Type> {
  trigger?: Trigger;
  /** What sends its message. */
  implementation?: Implementation;
}

export interface EndEvent extends ThrowEvent<"endEvent"> {
  outcome?: "approved" | "rejected" | "completed";
}

export interface CatchEvent extends Node<"intermediateCatchEvent"> {
  trigger: Trigger;
}

export interface BoundaryEvent extends Node<"boundaryEvent"> {
  trigger: Trigger;
  interrupting: boolean;
  attachedTo?: FlowNode;
}

export interface ReceiveTask extends Node<"receiveTask"> {
  trigger?: Message;
}

export interface ExternalWork {
  kind: "external";
  topic: Expression;
  priority?: Expression;
  /** The first of these that holds turns the worker's answer into a BPMN error. */
  errors: { condition: Expression; code: string; message?: Expression }[];
  /** The model's own `property` extensions, which a worker can ask for. */
  properties: Map<string, string>;
}

export type Implementation =
  ExternalWork | Component | (Code & { result?: { name: string; local: boolean; transient: boolean } });

export interface ServiceTask extends Node<"serviceTask" | "sendTask" | "scriptTask" | "businessRuleTask"> {
  implementation: Implementation;
  /** Whether it waits for a trigger after its code has run. */
  waits: boolean;
}

export interface SubProcess extends Node<"subProcess">, Container {
  isTransaction: boolean;
  triggeredByEvent: boolean;
}

export interface CallActivity extends Node<"callActivity"> {
  called: Expression;
  /** Which version. With `id`, `called` is a version's id and not a key. */
  binding: { by: "latest" | "deployment" | "id" } | { by: "version" | "versionTag"; value: Expression };
  /** Whether a process with no tenant will do. */
  mayFallBack: boolean;
  businessKey?: Expression;
  idVariable?: Expression;
  ins: Passing[];
  outs: Passing[];
  /** Whether the request ends when the called process ends as rejected. */
  rejectionEndsRequest: boolean;
}

export interface PlainTask extends Node<"task" | "manualTask"> {
  /** Who may read the request from here on. */
  copy?: ApproverSource[];
}

export interface ComplexGateway extends Node<"complexGateway"> {
  activation: Expression;
}

export type ApproverSource =
  /** A `field` holds one person or a list, and `id` is its name. */
  | { kind: "person" | "group" | "field"; id: string }
  /** The requester's. With `chosen`, the requester picks them on the start form. */
  | { kind: "manager" | "department-head" | "chosen" }
  /** The requester's manager, that person's manager, and so on. */
  | { kind: "managers"; levels: number };

export interface Countersign {
  policy: string;
  /** Absent while no plugin registers the policy. */
  rule?: Rule;
  /** The values of `nextSeqId` after each verdict. */
  accept: string;
  reject: string;
  /** Where the file does not say, a rejection ends the request unless the model takes notice of it. */
  rejectionEndsRequest?: boolean;
  /** Replaces the model's own collection or assignee. */
  approvers?: ApproverSource[];
  /** What the file's conditions read, where a binding routes by the verdict instead. */
  supersedes?: string[];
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
  idVariable?: Expression;
  taskListeners: Listener[];
  countersign?: Countersign;
  settings: StepSettings;
  /** The variables that its holders may not see. */
  hidden: Set<string>;
  form: Field[];
  outcome?: Outcome;
  /** The field that its buttons stand for. */
  outcomeField?: Field;
}

export type FlowNode =
  | StartEvent
  | EndEvent
  | CatchEvent
  | ThrowEvent<"intermediateThrowEvent">
  | BoundaryEvent
  | UserTask
  | ServiceTask
  | ReceiveTask
  | SubProcess
  | CallActivity
  | PlainTask
  | Node<"exclusiveGateway" | "parallelGateway" | "inclusiveGateway" | "eventBasedGateway">
  | ComplexGateway;

export type NodeOf<Type extends FlowNode["type"]> = FlowNode & { type: Type };

export interface ProcessModel extends Element, Container {
  documentation?: string;
  executable: boolean;
  dialect: Dialect;
  /** At any depth, as are the flows. */
  nodes: Map<string, FlowNode>;
  flows: SequenceFlow[];
  /** Where a request that someone starts begins. */
  start?: StartEvent;
  /** The variables that members see besides the forms' fields. */
  shown: ShownVariable[];
  translations: Partial<Record<Language, Glossary>>;
  /** Set on a copy that `modelIn` has translated for a reader. */
  language?: Language;
  jobPriority?: Expression;
  taskPriority?: Expression;
  /** Labels that the engine only keeps. */
  listing: { category?: string; versionTag?: string; historyDays?: number; startableInTasklist: boolean };
  /** The classes, beans, functions and scripts that the model names, bound or not. */
  hostCode: HostCode[];
  /** The host code and the policies that nothing implements. */
  unbound: string[];
  routeFields: RouteField[];

  /** Whether an expression asks for the requester's manager, who must then be looked up ahead. */
  needsManager: boolean;
  hasConditionalEvents: boolean;
  /** Present if it is marked as a logic flow. */
  flow?: FlowSettings;
  hasTimeLimits: boolean;
  /** The SHA-256 of its file, once it is a stored version. */
  digest?: string;
}

export const isGateway = (node: FlowNode) => node.type.endsWith("Gateway");
export const isActivity = (node: FlowNode) => !isGateway(node) && !node.type.endsWith("Event");
export const triggerOf = (node: FlowNode): Trigger | undefined => ("trigger" in node ? node.trigger : undefined);
export const implementationOf = (node: FlowNode) => ("implementation" in node ? node.implementation : undefined);
export const isExternal = (node: FlowNode) => implementationOf(node)?.kind === "external";

export function componentOf(node: FlowNode): Component | undefined {
  const work = implementationOf(node);
  return work?.kind === "component" ? work : undefined;
}

export const isEventSubProcess = (node: FlowNode): node is SubProcess & { triggeredByEvent: true } =>
  node.type === "subProcess" && node.triggeredByEvent;

export const startsOf = ({ children }: Container) => children.filter((node) => node.type === "startEvent");

/** The start events of a scope's event subprocesses. */
export const handlersOf = ({ children }: Container) => children.filter(isEventSubProcess).flatMap(startsOf);

/** A step whose holders say yes or no, as opposed to a piece of work. */
export const isApproval = (task: UserTask) => Boolean(task.countersign ?? task.outcome);

export function userTasksOf(model: ProcessModel): UserTask[] {
  return [...model.nodes.values()].filter((node) => node.type === "userTask");
}

export const writtenName = ({ name, original }: Pick<Element, "name" | "original">) => original ?? name;

export function label({ id, name }: Pick<Element, "id" | "name">): string {
  return name && name !== id ? `"${name}" (${id})` : `"${id}"`;
}

/** Every field of every form, the start form's first. */
export const fieldsIn = (model: ProcessModel): Field[] => [
  ...(model.start?.form ?? []),
  ...userTasksOf(model).flatMap(({ form }) => form),
];
