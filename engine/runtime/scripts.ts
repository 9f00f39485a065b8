import { typed, type ValueMap } from "../base/value.ts";
import type { ScriptCall, ScriptOutcome } from "../connectors/sandbox/run-script.ts";
import { Host } from "../expressions/operand.ts";
import type { Element } from "../model/graph.ts";
import { executionHost } from "./environment.ts";
import type { Scope } from "./scope.ts";
import { startFlow, visibleValues } from "./start-flow.ts";

/** What a listener's script has besides variables. `task` is the one that expressions see. */
interface Occasion {
  event?: string;
  task?: Host;
}

/** All that a script sees from one place in a request. */
export function scriptView(scope: Scope, at: Element, { event, task }: Occasion = {}) {
  return {
    variables: visibleValues(scope),
    locals: [...scope.all({ local: true }).keys()],
    execution: { ...propertiesOf(executionHost(scope, at, event)), actor: scope.run.ports.actor },
    timeZone: scope.run.ports.timeZone,
    task: task && propertiesOf(task),
  } satisfies Partial<ScriptCall>;
}

function propertiesOf({ properties }: Host): ValueMap {
  const entries = Object.entries(properties).map(([name, read]) => [name, read()]);
  return Object.fromEntries(entries.filter(([, value]) => !(value instanceof Host)));
}

/** Does what a script asked for. Its result and its error are the caller's to deal with. */
export async function applyScript(scope: Scope, at: Element, outcome: ScriptOutcome, { task }: Occasion = {}) {
  for (const { name, value, scope: where } of outcome.writes) {
    if (value === undefined) scope.delete(name, { local: where === "local" });
    else if (where === "in-place") {
      const { declared, transient } = scope.get(name) ?? {};
      scope.set(name, { ...typed(name, value), declared, transient });
    } else if (where !== "local") scope.set(name, { ...typed(name, value), transient: where === "transient" });
    else if (task) scope.setLocal(name, typed(name, value));
    else scope.setOnPath(name, typed(name, value));
  }
  for (const { method, argument } of outcome.taskCalls) task?.methods[method]?.(argument);
  for (const { flow, variables } of outcome.starts) await startFlow(scope, at, flow, variables);
}
