import { cannotBe, type Operand, toText, typedOperand } from "../expressions/operand.ts";
import { limits } from "../limits.ts";
import type { ServiceTask } from "../model/graph.ts";
import { throwError } from "../runtime/errors.ts";
import { planLeave } from "../runtime/lifecycle.ts";
import { callPlugin } from "../runtime/listeners.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import type { Token } from "../runtime/state.ts";
import { addWait, priorityOf } from "../runtime/waits.ts";

export async function enterServiceTask(run: Run, token: Token, task: ServiceTask): Promise<void> {
  const scope = new Scope(run, token);
  const { implementation } = task;
  if (implementation.kind === "external") {
    const { id } = run.ledger.externalTasks.add({
      id: run.ports.newId(),
      ...scope.instance,
      tokenId: token.id,
      elementId: task.id,
      topic: scope.read(implementation.topic, task, toTopic),
      priority: priorityOf(scope, task, implementation.priority ?? run.model.taskPriority),
      createdAt: run.ports.now,
      ...{ workerId: null, lockedUntil: null, retries: null, error: null, errorDetails: null, failedAt: null },
    });
    return addWait(token, { id, kind: "external-task", elementId: task.id });
  }
  if (implementation.kind === "expression") {
    const result = scope.evaluate(implementation.expression, task);
    const name = implementation.resultVariable;
    if (name) scope.set(name, typedOperand(name, result));
  } else {
    const thrown = await callPlugin(scope, task, implementation, "execute");
    if (thrown) return throwError(run, token, thrown);
  }
  planLeave(run, token);
}

function toTopic(operand: Operand): string {
  const topic = toText(operand);
  return topic && topic.length <= limits.idLength ? topic : cannotBe("a topic", operand);
}
