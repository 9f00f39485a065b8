import { descendantsOf } from "../expressions/syntax.ts";
import { nextAfter } from "./choices.ts";
import { expressionsOf, readsVerdict } from "./expressions-of.ts";
import { type FlowNode, isActivity, type ProcessModel, type UserTask } from "./graph.ts";
import { conditionsAfter, reaches } from "./paths.ts";

// What a model does about a step's rejection.

/** Whether the model's own flows look at this step's verdict before the next step. */
export function routesOnVerdict(model: ProcessModel, task: UserTask): boolean {
  return Boolean(task.outcome) || readsVerdict(conditionsAfter(model, task));
}

export const doesSomething = (node: FlowNode) =>
  node.type === "endEvent"
    ? node.outcome === "approved"
    : isActivity(node) && node.type !== "task" && node.type !== "manualTask";

/** Not if a later gateway reads the verdict, nor if the next one reads what a listener counts from it. */
export function routesAlike(model: ProcessModel, task: UserTask): boolean {
  const [accepted, rejected] = [nextAfter(model, task, "accepted"), nextAfter(model, task, "rejected")];
  if (accepted.size !== rejected.size || [...accepted].some((node) => !rejected.has(node))) return false;
  const ownNames = [task.outcome?.variable ?? [], task.countersign ? ["nextSeqId", task.id] : []].flat();
  const isRead = ({ outgoing }: FlowNode) =>
    outgoing.some(({ condition }) => ownNames.some((name) => condition?.source.includes(name)));
  const isCounted = !conditionsAfter(model, task).some(({ source }) => ownNames.some((name) => source.includes(name)));
  const isOther = (node: FlowNode) => node !== task;
  return !isCounted && !reaches(model, [...accepted], isOther, (node) => isOther(node) && isRead(node));
}

export const takesOwnWay = (model: ProcessModel, task: UserTask) =>
  routesOnVerdict(model, task) && !routesAlike(model, task);

/** A vote that changes nothing: everyone rejects, and the money still goes out. */
export function leadsOnRegardless(model: ProcessModel, task: UserTask): boolean {
  if (task.countersign?.rejectionEndsRequest) return false;
  const targets = task.outgoing.map(({ target }) => target);
  const leadsOn = reaches(
    model,
    targets,
    () => true,
    (node) => node !== task && doesSomething(node),
  );
  return leadsOn && !takesOwnWay(model, task);
}

/** Whether any expression asks for this step's verdict by the step's id. */
export const isAskedFor = (model: ProcessModel, { id }: UserTask) =>
  expressionsOf(model)
    .flatMap(({ expression }) => descendantsOf(expression.syntax))
    .some(
      (part) =>
        part.kind === "function" &&
        part.name === "countersign:verdict" &&
        (part.args[0]?.kind !== "literal" || part.args[0].value === id),
    );
