import { grouped } from "../base/grouped.ts";
import { remembered } from "../base/remembered.ts";
import type { Expression } from "../expressions/expression.ts";
import { variablesRead } from "../expressions/variable-reads.ts";
import { expressionsOfComponent } from "./component.ts";
import { expressionsOf, listenersAt } from "./expressions-of.ts";
import {
  componentOf,
  type FlowNode,
  fieldsIn,
  implementationOf,
  isExternal,
  type ProcessModel,
  type SequenceFlow,
  startsOf,
  triggerOf,
  userTasksOf,
} from "./graph.ts";
import { readsIn } from "./reads.ts";
import { variablesReadByScript } from "./scripts.ts";

// Which parts of a model depend on which variables. A list of names is undefined where the part may read any.

export type Names = string[] | undefined;

export const allOf = (lists: Names[]): Names =>
  lists.includes(undefined) ? undefined : [...new Set(lists.flatMap((names) => names ?? []))];

/** The variables that a person can change: the fields of all forms. */
export const formNames = remembered(
  (model: ProcessModel) =>
    new Set([...startsOf(model).flatMap(({ form }) => form), ...fieldsIn(model)].map(({ name }) => name)),
);

/** Those that only word a task or order the work, and those that are asked again by other means. */
function asidesAt(node: FlowNode): (Expression | undefined)[] {
  const task = node.type === "userTask" ? node : undefined;
  const [work, component, trigger] = [implementationOf(node), componentOf(node), triggerOf(node)];
  return [
    ...[task?.title, task?.description, task?.formKey, task?.dueDate, task?.followUpDate, task?.priority],
    node.jobPriority,
    work?.kind === "external" ? work.priority : undefined,
    trigger?.kind === "conditional" ? trigger.condition : undefined,
    ...node.outgoing.flatMap(({ condition, skip }) => [condition, skip]),
    ...(component ? expressionsOfComponent(component).map(({ expression }) => expression) : []),
  ];
}

/** The expressions that choose people, work out a value, or say when and how often something happens. */
export const steeringExpressions = remembered((model: ProcessModel) => {
  const asides = new Set([...model.nodes.values()].flatMap(asidesAt));
  const steering = expressionsOf(model).filter(({ expression, role }) => role !== "inner" && !asides.has(expression));
  return new Map(steering.map(({ expression }) => [expression, variablesRead(expression.syntax)]));
});

/** The variables that pick a route, people or a time. */
export const pickingNames = remembered((model: ProcessModel) => {
  const picking = expressionsOf(model).filter(({ role }) => !["optional", "inner", "text", "other"].includes(role));
  return new Set(picking.flatMap(({ expression }) => variablesRead(expression.syntax) ?? []));
});

export const namesInConditions = remembered((flows: SequenceFlow[]) =>
  allOf(flows.flatMap(({ condition, skip }) => [condition ?? [], skip ?? []].flat()).map(namesInExpression)),
);

const namesInExpression = ({ syntax }: Expression) => variablesRead(syntax);

export const namesInComponent = remembered((node: FlowNode): Names => {
  const component = componentOf(node);
  if (!component) return [];
  const read = expressionsOfComponent(component).map(({ expression }) => namesInExpression(expression));
  return allOf([...read, component.type === "script" ? variablesReadByScript(component.source) : []]);
});

const namesByNode = remembered((model: ProcessModel) => {
  const reads: { node: FlowNode | undefined; names: Names }[] = [];
  const add = (node: FlowNode | undefined, names: Names) => reads.push({ node, names });
  const addScripts = (node: FlowNode | undefined) => {
    for (const listener of node ? listenersAt(node) : model.executionListeners)
      if (listener.kind === "script") add(node, variablesReadByScript(listener.source));
  };
  for (const placed of expressionsOf(model)) {
    add(placed.node, namesInExpression(placed.expression));
    // A collection may be given as a variable's bare name.
    if (placed.role === "collection")
      add(
        placed.node,
        readsIn(placed).map(({ name }) => name),
      );
  }
  addScripts(undefined);
  for (const node of model.nodes.values()) {
    addScripts(node);
    add(node, namesInComponent(node));
  }
  return new Map(
    [...grouped(reads, ({ node }) => node)].map(([node, own]) => [node, allOf(own.map(({ names }) => names))]),
  );
});

/** All that a node's expressions and scripts read, with its flows'. Without a node, the process's own listeners'. */
export function namesReadAt(model: ProcessModel, node: FlowNode | undefined): Names {
  const found = namesByNode(model);
  return found.has(node) ? found.get(node) : [];
}

export const namesReadIn = remembered((model: ProcessModel) => allOf([...namesByNode(model).values()]));

/** Whether it runs a worker's or a plugin's code, which can read and set any variable. */
export const runsUnseen = (node: FlowNode) =>
  isExternal(node) || listenersAt(node).some(({ kind }) => kind === "plugin");

const verdictNames = remembered(
  (model: ProcessModel) =>
    new Set(["nextSeqId", ...userTasksOf(model).flatMap(({ outcome }) => outcome?.variable ?? [])]),
);

export const isVerdictName = (model: ProcessModel, name: string) => verdictNames(model).has(name);
