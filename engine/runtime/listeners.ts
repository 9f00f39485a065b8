import { messageOf, Refusal } from "../base/refusal.ts";
import { copyOf } from "../base/stored-value.ts";
import { typed, type ValueMap } from "../base/value.ts";
import { runScript, ScriptError, type ScriptOutcome } from "../connectors/sandbox/run-script.ts";
import type { Expression } from "../expressions/expression.ts";
import { ExpressionError } from "../expressions/syntax.ts";
import { type Element, type Listener, label, type UserTask } from "../model/graph.ts";
import { type Script, scriptLimits } from "../model/scripts.ts";
import { type Extras, pluginContext } from "./environment.ts";
import type { Thrown } from "./faults.ts";
import { alsoReads, beginFormula } from "./origins.ts";
import { noteScript, noteValues } from "./readings.ts";
import type { Task } from "./records.ts";
import type { Scope } from "./scope.ts";
import { applyScript, scriptView } from "./scripts.ts";
import { startFlow, visibleValues } from "./start-flow.ts";
import { taskHandle, taskHost } from "./task-handle.ts";

export async function fireExecutionListeners(scope: Scope, element: Element, event: "start" | "take" | "end") {
  for (const listener of element.executionListeners) {
    if (listener.event === event) await notify(scope, element, listener, event);
  }
}

export interface TaskEvent {
  event: "create" | "assignment" | "update" | "complete" | "delete";
  task: Task;
  /** Called at the policy listener's place among the others, so that those after it see the verdict. */
  evaluatePolicy?(): Promise<void>;
}

export async function fireTaskListeners(scope: Scope, step: UserTask, { event, task, evaluatePolicy }: TaskEvent) {
  if (task.kind !== "step") return;
  for (const listener of step.taskListeners) {
    // `all` is Flowable's, which has no `update`.
    if (listener.event !== event && (listener.event !== "all" || event === "update")) continue;
    if (listener.kind === "policy") await evaluatePolicy?.();
    else await notify(scope, step, listener, event, task);
  }
}

export async function notify(scope: Scope, element: Element, listener: Listener, event: string, task?: Task) {
  if (scope.run.skipsListeners) return;
  if (listener.kind === "expression") scope.evaluate(listener.expression, element, extrasOf(scope, event, task));
  if (listener.kind === "plugin") await callPlugin(scope, element, listener, event, task);
  if (listener.kind === "script") await callScript(scope, element, listener, event, task);
}

function extrasOf(scope: Scope, event: string, task: Task | undefined): Extras {
  return { event, names: task && new Map([["task", taskHost(scope, task, event)]]) };
}

/** Returns the BPMN error that a service task's code threw, if any. */
export async function callPlugin(
  scope: Scope,
  element: Element,
  listener: { name: string; fields: Map<string, Expression> },
  event: string,
  task?: Task,
): Promise<Thrown | undefined> {
  const { name } = listener;
  const plugin = scope.run.ports.registry.listeners.get(name);
  if (!plugin) throw unbound([name]);
  beginFormula(scope, { element: element.id }, [], [...listener.fields.values()]);
  const fields = [...listener.fields].map(([field, expression]) => [
    field,
    copyOf(field, scope.evaluate(expression, element, extrasOf(scope, event, task))),
  ]);
  const starts: [string, ValueMap][] = [];
  const context = pluginContext(scope, element);
  let thrown: Thrown | undefined;
  try {
    const notified = plugin.notify({
      ...context,
      getVariable(variable) {
        noteValues(scope, [variable], element);
        alsoReads(scope, variable);
        return context.getVariable(variable);
      },
      event,
      fields: Object.fromEntries(fields),
      jobId: scope.run.ports.jobId,
      task: task && taskHandle(scope, task),
      start(flow, variables = visibleValues(scope)) {
        starts.push([
          String(flow),
          Object.fromEntries(Object.entries(variables).map(([key, value]) => [key, copyOf(key, value)])),
        ]);
      },
      throwError(code, message) {
        throw new ModelledError(String(code), message);
      },
      setVariableLocal: (variable, value) => scope.setLocal(variable, typed(variable, value)),
    });
    if (notified) await inTime(notified);
  } catch (cause) {
    if (!(cause instanceof ModelledError) || event !== "execute") throw failure(name, element, cause);
    thrown = { code: cause.code, message: cause.detail };
  }
  for (const [flow, variables] of starts) await startFlow(scope, element, flow, variables);
  return thrown;
}

/** Only a service task's script may end in a BPMN error. */
export async function callScript(
  scope: Scope,
  element: Element,
  script: Script & { name: string; result?: object },
  event: string,
  task?: Task,
): Promise<ScriptOutcome> {
  noteScript(scope, script.source, element);
  const occasion = { event, task: task && taskHost(scope, task, event) };
  try {
    const outcome = await runScript({
      ...scriptView(scope, element, occasion),
      source: script.source,
      storesGlobals: script.storesGlobals,
      wantsResult: Boolean(script.result ?? script.resultVariable),
      timeoutMs: scriptLimits.listenerTimeoutMs,
      lane: "brief",
    });
    if (outcome.thrown && event !== "execute") throw new ModelledError(outcome.thrown.code, outcome.thrown.message);
    if (script.resultVariable)
      outcome.writes.push({ name: script.resultVariable, value: outcome.result, scope: "nearest" });
    await applyScript(scope, element, outcome, occasion);
    return outcome;
  } catch (cause) {
    const isScripts = [ScriptError, ModelledError, ExpressionError].some((kind) => cause instanceof kind);
    throw isScripts ? failure(script.name, element, cause) : cause;
  }
}

/** A plugin's listener holds its request's lock and a connection, so one that never answers must not keep them. */
const mostListenedMs = 30_000;

async function inTime(notified: PromiseLike<unknown>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise((_, reject) => {
    timer = setTimeout(() => reject(new Error(`it took more than ${mostListenedMs / 1000} seconds`)), mostListenedMs);
  });
  await Promise.race([notified, late]).finally(() => clearTimeout(timer));
}

function failure(listener: string, element: Element, cause: unknown): Refusal {
  const details = { listener, element: label(element), elementId: element.id, reason: messageOf(cause) };
  const message = `The listener ${listener} at ${details.element} failed: ${details.reason}`;
  return new Refusal("listener-failed", message, details, { cause });
}

class ModelledError extends Error {
  readonly code: string;
  readonly detail: string | undefined;

  constructor(code: string, detail: string | undefined) {
    super(detail ? `${code}: ${detail}` : code);
    this.code = code;
    this.detail = detail;
  }
}

export function unbound(names: string[]): Refusal {
  const message = `Nothing implements ${names.join(", ")}. Bind it on the process's page, or load a plugin that registers it.`;
  return new Refusal("unbound", message, { unbound: names, names: names.join(", ") });
}
