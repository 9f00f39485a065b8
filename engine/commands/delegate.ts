import { editWithListeners } from "../approvals/holders.ts";
import { checkNotRemoved } from "../approvals/removals.ts";
import { checkDelegated, checkOpen } from "../approvals/rights.ts";
import { addExtra } from "../approvals/task-states.ts";
import { Refusal } from "../base/refusal.ts";
import { holderOf } from "../runtime/ledger.ts";
import type { Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";

// Asking someone for help, with no vote changing hands. The caller has checked who may.

/** However often it is passed on, it comes back to its holder in one step. */
export async function delegate(run: Run, task: Task, to: string, comment?: string): Promise<void> {
  checkOpen(run, task);
  const { assignee: from } = task;
  if (to === from || to === holderOf(task))
    throw new Refusal("invalid-input", `This task is already ${to}'s.`, { problem: "already-holder", person: to });
  checkNotRemoved(run, task, to);
  await editWithListeners(run, task, { owner: holderOf(task), assignee: to, delegation: "pending" });
  run.record({ type: "task-delegated", element: task.step, task: task.id, from, to, comment }, task);
}

export async function resolve(run: Run, task: Task, comment?: string): Promise<void> {
  checkDelegated(run, task);
  await giveBack(run, task, comment);
}

/** Ends a delegation, also of a task that waits. */
export async function giveBack(run: Run, task: Task, comment?: string): Promise<void> {
  const { assignee: from, owner } = task;
  await editWithListeners(run, task, { assignee: owner, delegation: "resolved" });
  run.record({ type: "task-resolved", element: task.step, task: task.id, from, to: owner, comment }, task);
}

export type Subtask = Pick<Task, "name" | "assignee"> &
  Partial<Pick<Task, "id" | "description" | "priority" | "dueAt" | "followUpAt">>;

/** A subtask never holds its parent task up, and closes with it. */
export function addSubtask(run: Run, parent: Task, subtask: Subtask): Task {
  checkOpen(run, parent);
  if (subtask.assignee !== null) checkNotRemoved(run, parent, subtask.assignee);
  const given = Object.fromEntries(Object.entries(subtask).filter(([, value]) => value !== undefined));
  const fields = { description: null, formKey: null, isApproval: false, roundId: null, ...given };
  return addExtra(run, parent, { ...fields, kind: "subtask", assignee: subtask.assignee });
}
