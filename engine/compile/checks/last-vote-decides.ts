import { type Finding, findingAt } from "../../model/finding.ts";
import { type ProcessModel, userTasksOf } from "../../model/graph.ts";
import { conditionsAfter } from "../../model/paths.ts";
import { readsIn } from "../../model/reads.ts";

/** In plain BPMN each voter overwrites the one variable, and callers on /engine-rest get that result. */
export function lastVoteDecides(model: ProcessModel): Finding[] {
  return userTasksOf(model).flatMap((task) => {
    const { outcome, multiInstance: loop } = task;
    if (!outcome || !loop || loop.standard || loop.completionCondition || task.countersign) return [];
    const reads = conditionsAfter(model, task).flatMap((expression) => readsIn({ expression, role: "condition" }));
    // If no condition reads the variable, the votes are counted elsewhere, as by a listener.
    if (!reads.some(({ name }) => name === outcome.variable)) return [];
    const message = `All approvers answer in "${outcome.variable}". Any no rejects the step, but among callers that set it on /engine-rest the last vote decides. Give this step a policy.`;
    return findingAt(task, { rule: "last-vote-decides", severity: "warning", subject: outcome.variable, message });
  });
}
