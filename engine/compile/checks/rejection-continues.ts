import { nextAfter } from "../../model/choices.ts";
import { readsVerdict } from "../../model/expressions-of.ts";
import { type Finding, warning } from "../../model/finding.ts";
import {
  type FlowNode,
  isActivity,
  isApproval,
  type ProcessModel,
  type UserTask,
  userTasksOf,
} from "../../model/graph.ts";
import { conditionsAfter, reachable } from "../../model/paths.ts";

/** Whether the model's own flows tell a rejection of this step from an acceptance. */
export function routesOnVerdict(model: ProcessModel, task: UserTask): boolean {
  return Boolean(task.outcome) || readsVerdict(conditionsAfter(model, task));
}

export const doesSomething = (node: FlowNode) =>
  node.type === "endEvent"
    ? node.outcome === "approved"
    : isActivity(node) && node.type !== "task" && node.type !== "manualTask";

/** A vote that changes nothing: everyone rejects, and the money still goes out. */
export function rejectionContinues(model: ProcessModel): Finding[] {
  const leadsOn = (task: UserTask) =>
    task.outgoing.some(({ target }) =>
      [...reachable(model, target, () => true)].some((node) => node !== task && doesSomething(node)),
    );
  const message =
    "A rejection here leads on just as an acceptance does. Let it end the request, or route on nextSeqId.";
  return userTasksOf(model)
    .filter((task) => isApproval(task) && !task.countersign?.rejectionEndsRequest)
    .filter((task) => (!routesOnVerdict(model, task) || routesAlike(model, task)) && leadsOn(task))
    .map((task) => warning(task, "rejection-continues", message));
}

/** Not if a later gateway reads the verdict, nor if the next one reads what a listener counts from it. */
function routesAlike(model: ProcessModel, task: UserTask): boolean {
  const [accepted, rejected] = [nextAfter(model, task, "accepted"), nextAfter(model, task, "rejected")];
  if (accepted.size !== rejected.size || [...accepted].some((node) => !rejected.has(node))) return false;
  const later = [...accepted].flatMap((node) => [...reachable(model, node, (each) => each !== task)]);
  const ownNames = [task.outcome?.variable ?? [], task.countersign ? ["nextSeqId", task.id] : []].flat();
  const isRead = ({ outgoing }: FlowNode) =>
    outgoing.some(({ condition }) => ownNames.some((name) => condition?.source.includes(name)));
  const isCounted = !conditionsAfter(model, task).some(({ source }) => ownNames.some((name) => source.includes(name)));
  return !isCounted && !later.some((node) => node !== task && isRead(node));
}
