import { readsVerdict } from "../expressions-of.ts";
import { type Finding, findingAt } from "../finding.ts";
import { type FlowNode, isActivity, type ProcessModel, type UserTask, userTasksOf } from "../graph.ts";
import { conditionsAfter, reachable } from "../paths.ts";

/** Whether the model's own flows tell a rejection of this step from an acceptance. */
export function routesOnVerdict(model: ProcessModel, task: UserTask): boolean {
  return Boolean(task.outcome) || readsVerdict(conditionsAfter(model, task));
}

/** A vote that changes nothing: everyone rejects, and the money still goes out. */
export function rejectionContinues(model: ProcessModel): Finding[] {
  const doesSomething = (node: FlowNode) =>
    node.type === "endEvent"
      ? node.outcome === "approved"
      : isActivity(node) && node.type !== "task" && node.type !== "manualTask";
  const leadsOn = (task: UserTask) =>
    task.outgoing.some(({ target }) =>
      [...reachable(model, target, () => true)].some((node) => node !== task && doesSomething(node)),
    );
  return userTasksOf(model)
    .filter(
      (task) =>
        task.countersign && !task.countersign.rejectionEndsRequest && !routesOnVerdict(model, task) && leadsOn(task),
    )
    .map((task) =>
      findingAt(task, {
        rule: "rejection-continues",
        severity: "warning",
        message: "A rejection here leads on just as an acceptance does. Let it end the request, or route on nextSeqId.",
      }),
    );
}
