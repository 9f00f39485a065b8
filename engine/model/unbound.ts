import { functions } from "../expressions/functions.ts";
import { valueMethodNames } from "../expressions/members.ts";
import type { Syntax } from "../expressions/syntax.ts";
import type { Registry } from "../plugins.ts";
import { builtInNames, listenersOf, rootName, syntaxOf } from "./expressions-of.ts";
import { type ProcessModel, userTasksOf } from "./graph.ts";

/** The bean that a call such as `mailer.send(task)` addresses. */
export function beanOf(syntax: Syntax): string | undefined {
  const name = syntax.kind === "method" && !valueMethodNames.has(syntax.name) ? rootName(syntax.target) : undefined;
  return name && builtInNames.has(name) ? undefined : name;
}

export function unboundNames(model: ProcessModel, registry: Registry): string[] {
  const names = new Set<string>();
  for (const listener of listenersOf(model)) {
    if (listener.kind === "plugin" && !registry.listeners.has(listener.name)) names.add(listener.name);
  }
  for (const { countersign } of userTasksOf(model)) {
    if (countersign && !registry.policies.has(countersign.policy)) names.add(countersign.policy);
  }
  for (const syntax of syntaxOf(model)) {
    const name = syntax.kind === "function" && !functions.has(syntax.name) ? syntax.name : beanOf(syntax);
    if (name) names.add(name);
  }
  return [...names];
}
