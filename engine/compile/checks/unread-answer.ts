import { routingFieldsAt, saidOf } from "../../model/answers.ts";
import { endsBehind, isDeclaredNo } from "../../model/endings.ts";
import { type Finding, warning } from "../../model/finding.ts";
import { type FlowNode, isApproval, type ProcessModel, type UserTask, userTasksOf } from "../../model/graph.ts";
import { reachable } from "../../model/paths.ts";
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
  const forks = [...reachable(model, step, () => true)].filter(({ outgoing }) =>
    namesInConditions(outgoing)?.includes(name),
  );
  return forks.some(({ outgoing }) => {
    const open = outgoing.filter((flow) => !isDeclaredNo(model, flow));
    // Where one way sends a rejected request in again, the other gives it up.
    const again = outgoing
      .flatMap(({ target }) => [...reachable(model, target, asksNobody)])
      .filter((node) => !asksNobody(node));
    const asksAgain = asksNobody(step) && again.some((node) => reachable(model, node, () => true).has(step));
    return (
      open.length > 1 && !asksAgain && open.some((flow) => endsBehind(model, flow, asksNobody).includes(undefined))
    );
  });
}
