import { listenersOf, syntaxOf } from "../model/expressions-of.ts";
import { type ProcessModel, userTasksOf } from "../model/graph.ts";
import type { Registry } from "../plugins.ts";
import { counters } from "./reads.ts";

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
  for (const syntax of syntaxOf(model)) {
    const [name] = syntax.kind === "method" && /^setVariable(Local)?$/.test(syntax.name) ? syntax.args : [];
    if (name?.kind === "literal") names.add(String(name.value));
  }
  return names;
}
