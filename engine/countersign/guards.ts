import { chosenFieldOf } from "../forms/chosen-approvers.ts";
import { readsIn } from "../forms/reads.ts";
import { isApproval, type ProcessModel, type UserTask, userTasksOf } from "../model/graph.ts";
import type { Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";

// A vote is about what the voter saw. These are the variables that count as that.

/**
 * Unless the step names them: what the request was started with, and what people enter outside approvals. Approvers'
 * own remarks and answers are not the request's data, and nor is the list of people, since seats are fixed on entry.
 */
export function guardsOf(run: Run, model: ProcessModel, step: UserTask): Set<string> {
  if (step.settings.guards) return new Set(step.settings.guards);
  const steps = userTasksOf(model);
  const fields = [model.start, ...steps.filter((each) => !isApproval(each))].flatMap((owner) => owner?.form ?? []);
  const guards = new Set([
    ...(run.instance.state.facts ?? []),
    ...fields.filter(({ editable }) => editable).map(({ name }) => name),
  ]);
  const people = steps.flatMap((node) => [
    ...(node.multiInstance?.collection
      ? readsIn({ expression: node.multiInstance.collection, role: "collection", node })
      : []),
    ...(node.assignee ? readsIn({ expression: node.assignee, role: "assignee", node }) : []),
  ]);
  const named = people
    .filter(({ path, use }) => !path.length && (use === "people" || use === "person" || use === "list"))
    .map(({ name }) => name);
  for (const name of [
    ...named,
    ...steps.flatMap((each) => [each.outcome?.variable ?? "approved", chosenFieldOf(each)]),
  ])
    guards.delete(name);
  return guards;
}

/** What a task's step guards, and has changed after a revision. */
export function changedSince(run: Run, task: Task, revision: number): string[] {
  const { id, state } = run.instance;
  const changed = state.replaced.filter(
    (each) => each.revision > revision && (each.instanceId ?? id) === task.instanceId,
  );
  if (!changed.length) return [];
  const guards = guardsOf(run, run.modelWith(task.definitionId), run.stepOf(task));
  return changed.map(({ name }) => name).filter((name) => guards.has(name));
}
