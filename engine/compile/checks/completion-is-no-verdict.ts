import { type Finding, findingAt } from "../../model/finding.ts";
import { type ProcessModel, userTasksOf } from "../../model/graph.ts";
import { conditionsAfter } from "../../model/paths.ts";
import { readsIn } from "../../model/reads.ts";
import { counterMeantBy } from "./misspelt-counter.ts";

/** A condition such as `yes / nrOfInstances >= 0.5` only ends the loop early. If everyone says no, it ends all the same. */
export function completionIsNoVerdict(model: ProcessModel): Finding[] {
  return userTasksOf(model).flatMap((node) => {
    const expression = node.countersign ? undefined : node.multiInstance?.completionCondition;
    const countsVotes =
      expression && readsIn({ expression, role: "condition", node }).some(({ name }) => !counterMeantBy(name));
    if (!countsVotes || conditionsAfter(model, node).length) return [];
    const message =
      "Its completionCondition only ends the vote early: the request goes on even if everyone rejects. Give this step a policy.";
    return findingAt(node, { rule: "rejection-continues", severity: "warning", message });
  });
}
