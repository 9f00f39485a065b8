import { type Finding, findingAt } from "../../model/finding.ts";
import { type ProcessModel, userTasksOf } from "../../model/graph.ts";
import { conditionsAfter } from "../../model/paths.ts";
import { readsIn } from "../../model/reads.ts";

/** In plain BPMN each voter overwrites the one variable, so two noes and then a yes pass. */
export function lastVoteDecides(model: ProcessModel): Finding[] {
  return userTasksOf(model).flatMap((task) => {
    const { outcome, multiInstance: loop } = task;
    if (!outcome || !loop || loop.standard || loop.completionCondition || task.countersign) return [];
    const reads = conditionsAfter(model, task).flatMap((expression) => readsIn({ expression, role: "condition" }));
    // If no condition reads the variable, the votes are counted elsewhere, as by a listener.
    if (!reads.some(({ name }) => name === outcome.variable)) return [];
    const message = `Each approver overwrites "${outcome.variable}", so the last vote decides. Give this step a policy.`;
    return findingAt(task, { rule: "last-vote-decides", severity: "warning", subject: outcome.variable, message });
  });
}
