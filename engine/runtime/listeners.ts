import type { Expression } from "../expressions/expression.ts";
import { Host, type Operand, toText } from "../expressions/operand.ts";
import { type Element, type Listener, label, type UserTask } from "../model/graph.ts";
import type { ListenerContext } from "../plugins.ts";
import { messageOf, Refusal } from "../refusal.ts";
import { decode, encode } from "../variables/stored.ts";
import { typed, type Value } from "../variables/value.ts";
import type { Thrown } from "./errors.ts";
import { checkedName } from "./people.ts";
import type { Task } from "./records.ts";
import type { Scope } from "./scope.ts";

export async function fireExecutionListeners(scope: Scope, element: Element, event: "start" | "take" | "end") {
  for (const listener of element.executionListeners) {
    if (listener.event === event) await notify(scope, element, listener, event);
  }
}

export interface TaskEvent {
  event: "create" | "assignment" | "complete" | "delete";
  task: Task;
  /** Called at the policy listener's place among the others, so that those after it see the verdict. */
  evaluatePolicy?(): Promise<void>;
}

export async function fireTaskListeners(scope: Scope, step: UserTask, { event, task, evaluatePolicy }: TaskEvent) {
  for (const listener of step.taskListeners) {
    if (listener.event !== event && listener.event !== "all") continue;
    if (listener.kind === "policy") await evaluatePolicy?.();
    else await notify(scope, step, listener, event, task);
  }
}

async function notify(scope: Scope, element: Element, listener: Listener, event: string, task?: Task): Promise<void> {
  if (scope.run.skipsListeners) return;
  if (listener.kind === "expression")
    scope.evaluate(listener.expression, element, task && taskHost(scope, task, event));
  if (listener.kind === "plugin") await callPlugin(scope, element, listener, event, task);
}

/** Returns the BPMN error that a service task's code threw, if any. */
export async function callPlugin(
  scope: Scope,
  element: Element,
  listener: { name: string; fields: Map<string, Expression> },
  event: string,
  task?: Task,
): Promise<Thrown | undefined> {
  const host = task && taskHost(scope, task, event);
  const { name } = listener;
  const plugin = scope.run.ports.registry.listeners.get(name);
  if (!plugin) throw unbound([name]);
  const fields = [...listener.fields].map(([field, expression]) => [
    field,
    copy(field, scope.evaluate(expression, element, host)),
  ]);
  try {
    await plugin.notify({
      event,
      requestId: scope.run.instance.id,
      elementId: element.id,
      actor: scope.run.ports.actor,
      fields: Object.fromEntries(fields),
      jobId: scope.run.ports.jobId,
      task: task && taskHandle(task),
      throwError(code, message) {
        throw new ModelledError(String(code), message);
      },
      getVariable(variable) {
        const value = scope.get(variable);
        return value && copy(variable, value.value);
      },
      setVariable: (variable, value) => scope.set(variable, typed(variable, value)),
      setVariableLocal: (variable, value) => scope.setLocal(variable, typed(variable, value)),
    });
    return undefined;
  } catch (cause) {
    if (cause instanceof ModelledError && event === "execute") return { code: cause.code, message: cause.detail };
    const details = { listener: name, element: label(element), elementId: element.id, reason: messageOf(cause) };
    throw new Refusal(
      "listener-failed",
      `The listener ${name} at ${details.element} failed: ${details.reason}`,
      details,
      { cause },
    );
  }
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
  const message = `Nothing implements ${names.join(", ")}. Load a plugin that registers it.`;
  return new Refusal("unbound", message, { unbound: names, names: names.join(", ") });
}

/** A plugin that changes a list it was given must not change a variable behind the engine's back. */
const copy = (name: string, value: Operand): Value => decode(encode(typed(name, value))).value;

type TaskHandle = NonNullable<ListenerContext["task"]>;

function taskHandle(task: Task): TaskHandle {
  // Once a task is closed, whose it was is a matter of record.
  const whileOpen = (change: () => void) => {
    if (task.state === "open") change();
  };
  return {
    id: task.id,
    get assignee() {
      return task.assignee;
    },
    setAssignee: (person) => whileOpen(() => Object.assign(task, { assignee: person ? checkedName(person) : null })),
    addCandidateUser: (person) => whileOpen(() => task.candidateUsers.push(checkedName(person))),
    addCandidateGroup: (group) => whileOpen(() => task.candidateGroups.push(checkedName(group))),
  };
}

function taskHost(scope: Scope, task: Task, event: string): Host {
  const handle = taskHandle(task);
  return new Host(
    {
      id: () => task.id,
      name: () => task.name,
      assignee: () => task.assignee,
      taskDefinitionKey: () => task.step,
      eventName: () => event,
      processInstanceId: () => scope.run.instance.id,
    },
    {
      ...scope.variableMethods(),
      setAssignee: (person = null) => void handle.setAssignee(toText(person)),
      addCandidateUser: (person = null) => void handle.addCandidateUser(toText(person)),
      addCandidateGroup: (group = null) => void handle.addCandidateGroup(toText(group)),
    },
  );
}
