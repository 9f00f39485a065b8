import { limits } from "../base/limits.ts";
import { type TypedValue, typed } from "../base/value.ts";
import { cannotBe, type Operand, toText } from "../expressions/operand.ts";
import type { ExternalWork, FlowNode, Implementation, ServiceTask } from "../model/graph.ts";
import type { Behaviour } from "../runtime/behaviour.ts";
import { throwError } from "../runtime/faults.ts";
import { planLeave } from "../runtime/lifecycle.ts";
import { callPlugin, callScript } from "../runtime/listeners.ts";
import { valueFrom } from "../runtime/parameters.ts";
import { Scope } from "../runtime/scope.ts";
import { addWait, priorityOf } from "../runtime/waits.ts";
import { awaitTrigger } from "./catch-event.ts";

export const serviceTask: Behaviour<ServiceTask> = {
  enter: (run, token, task) => perform(new Scope(run, token), task, task.implementation),
};

/** Does the work of a task, or of an event that sends a message. */
export async function perform(scope: Scope, node: FlowNode, implementation: Implementation): Promise<void> {
  const { run, token } = scope;
  if (implementation.kind === "external") return offer(scope, node, implementation);
  if (implementation.kind === "component") throw new Error(`The component "${node.id}" has a behaviour of its own.`);
  const { result } = implementation;
  if (implementation.kind === "plugin") {
    const thrown = await callPlugin(scope, node, implementation, "execute");
    if (thrown) return throwError(run, token, thrown);
  } else if (implementation.kind === "script") {
    const outcome = await callScript(scope, node, implementation, "execute");
    if (outcome.thrown) return throwError(run, token, outcome.thrown);
    if (result) keep(scope, result, typed(result.name, outcome.result));
  } else if (result) keep(scope, result, valueFrom(scope, node, result.name, implementation.expression));
  else scope.evaluate(implementation.expression, node);
  if ("waits" in node && node.waits) awaitTrigger(run, token);
  else planLeave(run, token);
}

function keep(scope: Scope, result: { name: string; local: boolean; transient: boolean }, value: TypedValue): void {
  const kept = { ...value, transient: result.transient };
  if (result.local) scope.setOnPath(result.name, kept);
  else scope.set(result.name, kept);
}

function offer(scope: Scope, node: FlowNode, work: ExternalWork): void {
  const { run, token } = scope;
  const { id } = run.ledger.externalTasks.add({
    id: run.ports.newId(),
    ...scope.instance,
    tokenId: token.id,
    elementId: node.id,
    topic: scope.read(work.topic, node, toTopic),
    priority: priorityOf(scope, node, work.priority ?? run.modelOf(token).taskPriority),
    createdAt: run.ports.now,
    workerId: null,
    lockedUntil: null,
    retries: null,
    error: null,
    errorDetails: null,
    failedAt: null,
  });
  addWait(token, { id, kind: "external-task", elementId: node.id });
}

function toTopic(operand: Operand): string {
  const topic = toText(operand);
  return topic && topic.length <= limits.idLength ? topic : cannotBe("a topic", operand);
}
