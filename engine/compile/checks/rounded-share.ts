import { type Finding, findingAt } from "../../model/finding.ts";
import { type ProcessModel, userTasksOf } from "../../model/graph.ts";
import { fractionMeant } from "../../policies/share.ts";

export function roundedShare(model: ProcessModel): Finding[] {
  return userTasksOf(model).flatMap((task) => {
    const share = task.countersign?.rule?.share;
    const meant = share && fractionMeant(share.share);
    if (!meant) return [];
    const subject = `${meant.numerator}/${meant.denominator}`;
    const message = `${meant.numerator} of ${meant.denominator} falls short of ${share.share}. Write ${subject} if that should pass.`;
    return findingAt(task, { rule: "rounded-share", severity: "warning", subject, message });
  });
}
