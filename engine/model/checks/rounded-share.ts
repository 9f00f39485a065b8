import { fractionMeant, shareOf } from "../../countersign/share.ts";
import { type Finding, findingAt } from "../finding.ts";
import { type ProcessModel, userTasksOf } from "../graph.ts";

export function roundedShare(model: ProcessModel): Finding[] {
  return userTasksOf(model).flatMap((task) => {
    const rule = task.countersign?.rule;
    const share = rule && shareOf(rule);
    const meant = share && fractionMeant(share.share);
    if (!meant) return [];
    const subject = `${meant.numerator}/${meant.denominator}`;
    const message = `${meant.numerator} of ${meant.denominator} falls short of ${share.share}. Write ${subject} if that should pass.`;
    return findingAt(task, { rule: "rounded-share", severity: "warning", subject, message });
  });
}
