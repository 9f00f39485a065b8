import { type Finding, findingAt } from "../../model/finding.ts";
import { type ProcessModel, userTasksOf } from "../../model/graph.ts";

/** Only the verdict ends a policy's round: anything else would leave the step with none. */
export function overruledCompletion(model: ProcessModel): Finding[] {
  return userTasksOf(model)
    .filter((task) => task.countersign && task.multiInstance?.completionCondition)
    .map((task) =>
      findingAt(task, {
        rule: "ignored",
        severity: "warning",
        subject: "completionCondition",
        message: "The policy decides when this step ends, so its completionCondition is not used.",
      }),
    );
}
