import { readsVerdict } from "../expressions-of.ts";
import { type Finding, findingAt } from "../finding.ts";
import { conditionsAfter, type ProcessModel, reachable, type UserTask, userTasksOf } from "../graph.ts";

/** Whether the model's own flows tell a rejection of this step from an acceptance. */
export function routesOnVerdict(task: UserTask): boolean {
  return Boolean(task.outcome) || readsVerdict(conditionsAfter(task));
}

/** A vote that changes nothing: everyone rejects, and the money still goes out. */
export function rejectionContinues(model: ProcessModel): Finding[] {
  const leadsOn = (task: UserTask) =>
    [...reachable(task, () => true)].some((node) => node !== task && node.type === "userTask");
  return userTasksOf(model)
    .filter(
      (task) => task.countersign && !task.countersign.rejectionEndsRequest && !routesOnVerdict(task) && leadsOn(task),
    )
    .map((task) =>
      findingAt(task, {
        rule: "rejection-continues",
        severity: "warning",
        message: "A rejection here leads on just as an acceptance does. Let it end the request, or route on nextSeqId.",
      }),
    );
}
