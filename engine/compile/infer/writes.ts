import type { Literal, Syntax } from "../../expressions/syntax.ts";
import { spendEffort } from "../../model/analysis.ts";
import { namesSetBy } from "../../model/component.ts";
import { listenersOf, syntaxOf } from "../../model/expressions-of.ts";
import {
  type FlowNode,
  implementationOf,
  isExternal,
  type ProcessModel,
  triggerOf,
  userTasksOf,
} from "../../model/graph.ts";
import { conditionsAfter, reachable } from "../../model/paths.ts";
import type { Registry } from "../../model/plugins.ts";
import { counters, type Read, readsIn, readsOf } from "../../model/reads.ts";
import { scriptReadsOf } from "../../model/script-reads.ts";
import { namesSetByScript } from "../../model/scripts.ts";

/** Skipping works only while the first of these that is a boolean is true. */
export const skipSwitches = ["_ACTIVITI_SKIP_EXPRESSION_ENABLED", "_FLOWABLE_SKIP_EXPRESSION_ENABLED"];

/** Names that no person may ever set, whatever a form declares. */
export function reservedNames(model: ProcessModel): Set<string> {
  return new Set(["nextSeqId", "loopCounter", ...counters, ...skipSwitches, model.start?.initiator ?? "initiator"]);
}

/** Variables that the engine, a policy or a listener sets. */
export function namesSetByModel(model: ProcessModel, registry: Registry): Set<string> {
  return new Set([...namesSetOtherwise(model, registry), ...assignmentsOf(model).map(({ name }) => name)]);
}

/** Variables that only ever get one fixed value, and from no person. */
export function constantsOf(model: ProcessModel, registry: Registry): Set<string> {
  const changing = namesSetOtherwise(model, registry);
  for (const task of [model.start ?? [], userTasksOf(model)].flat()) {
    for (const { name, editable } of task.form) if (editable) changing.add(name);
    if (task.type === "userTask" && task.outcome) changing.add(task.outcome.variable);
  }
  const values = new Map<string, Literal>();
  for (const { name, value } of assignmentsOf(model)) {
    if (value?.kind !== "literal" || (values.has(name) && values.get(name) !== value.value)) changing.add(name);
    else values.set(name, value.value);
  }
  return new Set([...values.keys()].filter((name) => !changing.has(name)));
}

function assignmentsOf(model: ProcessModel): { name: string; value?: Syntax }[] {
  return syntaxOf(model).flatMap((syntax) => {
    const [name, value] = syntax.kind === "method" && /^setVariable(Local)?$/.test(syntax.name) ? syntax.args : [];
    return name?.kind === "literal" ? { name: String(name.value), value } : [];
  });
}

function namesSetOtherwise(model: ProcessModel, registry: Registry): Set<string> {
  spendEffort(40 * model.nodes.size);
  const names = new Set([
    model.start?.initiator ?? "initiator",
    ...[...model.data].filter(([, { value }]) => value !== null).map(([name]) => name),
  ]);
  if (userTasksOf(model).some((task) => task.countersign)) names.add("nextSeqId");
  for (const listener of listenersOf(model)) {
    if (listener.kind === "plugin")
      for (const name of registry.listeners.get(listener.name)?.sets ?? []) names.add(name);
    if (listener.kind === "script") for (const name of namesSetByScript(listener)) names.add(name);
  }
  for (const name of [...model.nodes.values()].flatMap(namesSetAt)) if (name) names.add(name);
  for (const name of workersResults(model)) names.add(name);
  return names;
}

function namesSetAt(node: FlowNode): (string | undefined)[] {
  const work = implementationOf(node);
  const trigger = triggerOf(node);
  const targets = [
    ...(node.type === "callActivity"
      ? [node.idVariable, ...node.outs.map((out) => (out.kind === "all" ? undefined : out.target))]
      : []),
    ...(node.type === "userTask" ? [node.idVariable] : []),
    ...(node.multiInstance?.aggregations.map(({ target }) => target) ?? []),
  ];
  return [
    work?.kind === "external" ? undefined : work?.result?.name,
    ...(work?.kind === "component" ? namesSetBy(work) : []),
    ...(trigger?.kind === "error" || trigger?.kind === "escalation"
      ? [trigger.codeVariable, trigger.messageVariable]
      : []),
    ...(trigger?.kind === "error" && node.type !== "endEvent" ? trigger.payload : []).map((each) =>
      each.kind === "all" ? undefined : each.target.fixedText,
    ),
    ...node.outputs.map(({ name }) => name),
    ...targets.map((target) => target?.fixedText),
  ];
}

/** A worker, a message or a called process can set anything, and the model does not say what. */
function setsAnything(node: FlowNode): boolean {
  const kind = node.type === "startEvent" && !node.parent ? undefined : triggerOf(node)?.kind;
  const isThrow = node.type === "endEvent" || node.type === "intermediateThrowEvent";
  const passesAllBack = node.type === "callActivity" && node.outs.some((out) => out.kind === "all");
  return (
    isExternal(node) ||
    node.type === "receiveTask" ||
    passesAllBack ||
    (!isThrow && (kind === "message" || kind === "signal"))
  );
}

/** A variable that is read only behind such an element is taken to come from it, so nobody is asked for their own credit score. */
function workersResults(model: ProcessModel): string[] {
  if (!model.start || ![...model.nodes.values()].some(setsAnything)) return [];
  const ahead = reachable(model, model.start, (node) => !setsAnything(node));
  const isAhead = ({ node, use }: Read) =>
    !node || (ahead.has(node) && !(setsAnything(node) && use !== "list" && use !== "any"));
  const reads = readsOf(model);
  const asked = new Set(
    userTasksOf(model)
      .flatMap((task) => conditionsAfter(model, task))
      .flatMap((expression) => readsIn({ expression, role: "condition" }))
      .map(({ name }) => name),
  );
  const known = new Set(reads.filter((read) => isAhead(read) || read.use === "people").map(({ name }) => name));
  return reads.map(({ name }) => name).filter((name) => !known.has(name) && !asked.has(name));
}

/** Scripts' look-ups of variables that no expression reads, and that no worker or message may have set by then. */
export function readOnlyByScripts(model: ProcessModel): Read[] {
  const reads = scriptReadsOf(model);
  if (!model.start || !reads.length) return [];
  const byExpressions = new Set(readsOf(model).map(({ name }) => name));
  const ahead = reachable(model, model.start, (node) => !setsAnything(node));
  const early = new Set(
    reads.filter(({ node }) => !node || (ahead.has(node) && !setsAnything(node))).map(({ name }) => name),
  );
  return reads.filter(({ name }) => early.has(name) && !byExpressions.has(name));
}
