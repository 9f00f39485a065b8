import { Refusal } from "../base/refusal.ts";
import { chosenFieldOf } from "../model/chosen-approvers.ts";
import { isApproval, type ProcessModel, type UserTask, userTasksOf } from "../model/graph.ts";
import { readsIn } from "../model/reads.ts";
import { settleDoubts } from "../runtime/doubts.ts";
import { noteApproval } from "../runtime/readings.ts";
import type { Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import type { State } from "../runtime/state.ts";
import { wasLeftOut } from "../runtime/submit.ts";

// A vote is about what the voter saw. These are the variables that count as that.

/**
 * Unless the step names them: what the request was started with, and what people enter outside approvals. Approvers'
 * own remarks and answers are not the request's data, and nor is its own list of people, since seats are fixed on entry.
 */
export function guardsOf(run: Run, model: ProcessModel, step: UserTask): Set<string> {
  if (step.settings.guards) return new Set(step.settings.guards);
  const steps = userTasksOf(model);
  const fields = [model.start, ...steps.filter((each) => !isApproval(each))].flatMap((owner) => owner?.form ?? []);
  const guards = new Set([
    ...(run.instance.state.facts ?? []),
    ...fields.filter(({ editable }) => editable).map(({ name }) => name),
  ]);
  const { multiInstance, assignee } = step;
  const people = [
    ...(multiInstance?.collection
      ? readsIn({ expression: multiInstance.collection, role: "collection", node: step })
      : []),
    ...(assignee ? readsIn({ expression: assignee, role: "assignee", node: step }) : []),
  ];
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

/** A step has said yes to what it guards, as far as that was there to see. That settles the doubts on its path. */
export function noteAcceptance(scope: Scope, step: UserTask): void {
  const { run, token } = scope;
  const guards = [...guardsOf(run, run.modelOf(token), step)];
  const request = new Scope(run);
  const keysIn = (at: Scope) => guards.flatMap((name) => (at.has(name) || wasLeftOut(at, name) ? at.keyOf(name) : []));
  noteApproval(run, token, token.instanceId ? [...keysIn(scope), ...keysIn(request)] : keysIn(scope));
  settleDoubts(run, token);
}

/** What a task's step guards, and has changed after a revision. */
export function changedSince(run: Run, task: Task, revision: number): string[] {
  const changed = run.instance.state.replaced.filter(
    (each) => each.revision > revision && concerns(each, task.instanceId),
  );
  if (!changed.length) return [];
  const guards = guardsOf(run, run.modelWith(task.definitionId), run.stepOf(task));
  return [...new Set(changed.map(({ name }) => name))].filter((name) => guards.has(name));
}

/** A called process votes on the request's data too, though it has only a copy. */
export const concerns = (change: State["replaced"][number], instanceId: string | undefined) =>
  change.instanceId === undefined || change.instanceId === instanceId;

export function alreadyApproved(fields: string[]): Refusal {
  const names = fields.join(", ");
  const message = `Others have approved this as it stands, so it cannot be changed now: ${names}.`;
  return new Refusal("already-approved", message, { changed: fields, names });
}
