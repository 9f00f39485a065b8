import { isDeepStrictEqual } from "node:util";
import type { Actor } from "../approvals/actor.ts";
import { editWithListeners, takeUp } from "../approvals/holders.ts";
import { checkMayArrange, checkMayDecide, checkOpen, checkReasonGiven } from "../approvals/rights.ts";
import { type Thrown, throwError } from "../runtime/faults.ts";
import type { Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { assign } from "./holding.ts";
import { addComment } from "./request-actions.ts";

type Links = { users?: string[]; groups?: string[] };

/** What is left out stays as it is. */
export interface TaskEdit
  extends Partial<Pick<Task, "name" | "description" | "priority" | "dueAt" | "followUpAt" | "assignee">> {
  addCandidates?: Links;
  removeCandidates?: Links;
}

export async function editTask(run: Run, task: Task, actor: Actor, edit: TaskEdit): Promise<void> {
  checkOpen(run, task);
  const { name, description, priority, dueAt, followUpAt, assignee, addCandidates, removeCandidates } = edit;
  if (addCandidates || removeCandidates) checkMayArrange(task, actor);
  const linked = (names: string[], kind: keyof Links) =>
    [...new Set([...names, ...(addCandidates?.[kind] ?? [])])].filter(
      (each) => !removeCandidates?.[kind]?.includes(each),
    );
  const candidateUsers = linked(task.candidateUsers, "users");
  const candidateGroups = linked(task.candidateGroups, "groups");
  const changes = Object.entries({
    name,
    description,
    priority,
    dueAt,
    followUpAt,
    candidateUsers,
    candidateGroups,
  }).filter(([field, value]) => value !== undefined && !isDeepStrictEqual(value, task[field as keyof Task]));
  if (changes.length) {
    await editWithListeners(run, task, Object.fromEntries(changes));
    run.record(
      { type: "task-edited", element: task.step, task: task.id, fields: changes.map(([field]) => field) },
      task,
    );
  }
  if (assignee !== undefined) await assign(run, task, actor, { to: assignee, onlyIfFree: false });
}

/** Ends a task with a BPMN error. That takes away the votes of any other seats and signers, so there it is an override. */
export async function failTask(run: Run, task: Task, actor: Actor, thrown: Thrown): Promise<void> {
  const isShared = task.roundId !== null || task.parentId !== null;
  const asked = isShared ? { ...task, assignee: null, candidateUsers: [], candidateGroups: [] } : task;
  const capacity = await checkMayDecide(run, asked, actor);
  checkReasonGiven(run, capacity, thrown.message);
  if (capacity === "override" && run.ports.needsReason)
    addComment(run, { comment: thrown.message ?? "", taskId: task.id });
  await takeUp(run, task, actor, capacity);
  await throwError(run, run.tokens.get(task.tokenId), thrown);
}
