import { isDeepStrictEqual } from "node:util";
import type { Actor } from "../approvals/actor.ts";
import { editWithListeners } from "../approvals/holders.ts";
import { type Thrown, throwError } from "../runtime/faults.ts";
import type { Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { authorize } from "./decide.ts";
import { assign, checkMayArrange, checkOpen } from "./holding.ts";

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

/** Ends a task with a BPMN error. On a step with a policy that takes every seat's vote away, so it is always an override. */
export async function failTask(
  run: Run,
  task: Task,
  actor: Actor,
  thrown: Thrown,
  allowOverride: boolean,
): Promise<void> {
  await authorize(
    run,
    task.roundId || task.parentId ? { ...task, assignee: null, candidateUsers: [], candidateGroups: [] } : task,
    actor,
    allowOverride,
  );
  await throwError(run, run.tokens.get(task.tokenId), thrown);
}
