import { listenersOf, syntaxOf } from "../model/expressions-of.ts";
import { conditionsAfter, isExternal, type ProcessModel, reachable, userTasksOf } from "../model/graph.ts";
import type { Registry } from "../plugins.ts";
import { counters, type Read, readsIn, readsOf } from "./reads.ts";

/** Names that no person may ever set, whatever a form declares. */
export function reservedNames(model: ProcessModel): Set<string> {
  return new Set(["nextSeqId", "loopCounter", ...counters, model.start?.initiator ?? "initiator"]);
}

/** Variables that the engine, a policy or a listener sets. */
export function namesSetByModel(model: ProcessModel, registry: Registry): Set<string> {
  const names = new Set([model.start?.initiator ?? "initiator"]);
  if (userTasksOf(model).some((task) => task.countersign)) names.add("nextSeqId");
  for (const listener of listenersOf(model)) {
    if (listener.kind === "plugin")
      for (const name of registry.listeners.get(listener.name)?.sets ?? []) names.add(name);
  }
  for (const node of model.nodes.values()) {
    const result =
      node.type === "serviceTask" && node.implementation.kind === "expression" ? node.implementation : undefined;
    const error = node.type === "boundaryEvent" && node.trigger.kind === "error" ? node.trigger : undefined;
    for (const name of [result?.resultVariable, error?.codeVariable, error?.messageVariable]) if (name) names.add(name);
  }
  for (const name of workersResults(model)) names.add(name);
  for (const syntax of syntaxOf(model)) {
    const [name] = syntax.kind === "method" && /^setVariable(Local)?$/.test(syntax.name) ? syntax.args : [];
    if (name?.kind === "literal") names.add(String(name.value));
  }
  return names;
}

/**
 * An outside worker can set anything, and the model does not say what. A variable that is read only behind such a task
 * is taken to be its result, so that no requester is asked for their own credit score.
 */
function workersResults(model: ProcessModel): string[] {
  if (!model.start || ![...model.nodes.values()].some(isExternal)) return [];
  const ahead = reachable(model.start, (node) => !isExternal(node));
  const isAhead = ({ node, use }: Read) => !node || (ahead.has(node) && !(isExternal(node) && use !== "list"));
  const reads = readsOf(model);
  const asked = new Set(
    userTasksOf(model)
      .flatMap(conditionsAfter)
      .flatMap((expression) => readsIn({ expression, role: "condition" }))
      .map(({ name }) => name),
  );
  const known = new Set(reads.filter((read) => isAhead(read) || read.use === "people").map(({ name }) => name));
  return reads.map(({ name }) => name).filter((name) => !known.has(name) && !asked.has(name));
}
