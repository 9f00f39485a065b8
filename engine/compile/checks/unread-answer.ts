import { grouped } from "../../base/grouped.ts";
import { sharedInAnalysis } from "../../model/analysis.ts";
import { routingFieldsAt, saidOf } from "../../model/answers.ts";
import { endsBehind, isDeclaredNo } from "../../model/endings.ts";
import { type Finding, warning } from "../../model/finding.ts";
import { type FlowNode, isApproval, type ProcessModel, type UserTask, userTasksOf } from "../../model/graph.ts";
import { loopOf, reachable, reaches } from "../../model/paths.ts";
import { namesInConditions } from "../../model/steering.ts";

/** An answer that may be a no picks the route after the last approval, so no request that passes it ends as approved. */
export function unreadAnswer(model: ProcessModel): Finding[] {
  const steps = userTasksOf(model);
  if (!steps.some(isApproval)) return [];
  return steps.flatMap((step) => {
    const unread = routingFieldsAt(model, step).filter(
      ({ name }) => !saidOf(step, name) && picksTheEnd(model, step, name),
    );
    if (!unread.length) return [];
    const fields = unread.map(({ label }) => label).join(", ");
    const message = `Its answer (${fields}) picks the route after the last approval, and nothing says which answer is a yes. Until the step's settings do, such a request ends as completed, not approved.`;
    return warning(step, "unread-answer", message, fields);
  });
}

const asksNobody = (node: FlowNode) => node.type !== "userTask" || !isApproval(node);

function picksTheEnd(model: ProcessModel, step: UserTask, name: string): boolean {
  const forks = forksIn(model)(name);
  // Where one way sends a rejected request in again, the other gives it up.
  const isFinal = (node: FlowNode) => {
    const again = forks.get(node);
    return again !== undefined && !(asksNobody(step) && again.has(loopOf(model, step)));
  };
  return forks.size > 0 && reaches(model, [step], () => true, isFinal);
}

/** The forks that read a variable and may lead to an end that declares nothing, each with the loops of the approvals next. */
const forksIn = sharedInAnalysis((model: ProcessModel) => {
  const reads = [...model.nodes.values()].flatMap((fork) =>
    fork.outgoing.length > 1 ? (namesInConditions(fork.outgoing) ?? []).map((name) => ({ name, fork })) : [],
  );
  const byName = grouped(reads, ({ name }) => name);
  const known = new Map<string, Map<FlowNode, Set<FlowNode>>>();
  const approvalsAfter = sharedInAnalysis(({ outgoing }: FlowNode) => {
    const endsUnsaid = outgoing.some((flow) => endsBehind(model, flow, asksNobody).includes(undefined));
    if (!endsUnsaid || outgoing.filter((flow) => !isDeclaredNo(model, flow)).length < 2) return undefined;
    const next = reachable(
      model,
      outgoing.map(({ target }) => target),
      asksNobody,
    );
    return new Set([...next].filter((node) => !asksNobody(node)).map((node) => loopOf(model, node)));
  });
  const forksOn = (name: string) =>
    (byName.get(name) ?? []).flatMap(({ fork }) => {
      const again = approvalsAfter(fork);
      return again ? [[fork, again] as const] : [];
    });
  return (name: string) => {
    const forks = known.get(name) ?? new Map(forksOn(name));
    known.set(name, forks);
    return forks;
  };
});
