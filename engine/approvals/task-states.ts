import { isPending } from "../runtime/ledger.ts";
import { fireTaskListeners } from "../runtime/listeners.ts";
import type { Closure, Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import type { Token } from "../runtime/state.ts";
import { armDeadline } from "./deadlines.ts";
import { seatScope } from "./seats.ts";

// What any kind of task goes through, apart from a decision.

export const unacted = {
  closedAt: null,
  actor: null,
  override: false,
  comment: null,
  automatic: null,
  parentId: null,
  signs: null,
  addedBy: null,
  owner: null,
  delegation: null,
  heldFor: null,
} satisfies Partial<Task>;

export function scopeOf(run: Run, { tokenId, roundId, seatId }: Task): Scope {
  const token = run.tokens.get(tokenId);
  const { rounds, seats } = run.ledger;
  return roundId && seatId ? seatScope(run, token, rounds.get(roundId), seats.get(seatId)) : new Scope(run, token);
}

/** Loads what `scopeOf` needs, for a task that the command was not called on. */
export async function loadSeatOf({ ledger }: Run, { roundId }: Task): Promise<void> {
  if (!roundId) return;
  await ledger.round(roundId);
  await ledger.seatsOf(roundId);
}

export function announce(run: Run, task: Task): void {
  const { id, step, seatId, assignee } = task;
  task.sequence = run.record({ type: "task-opened", element: step, task: id, seat: seatId, assignee }, task);
}

export async function resumeTask(run: Run, task: Task): Promise<void> {
  run.ledger.tasks.update(task, { state: "open" });
  run.record({ type: "task-resumed", element: task.step, task: task.id, assignee: task.assignee }, task);
  await armDeadline(run, task);
}

/** Closes a task that nobody acted on, with no listener. */
export function markClosed(run: Run, task: Task, state: Closure): void {
  run.ledger.tasks.update(task, { state, closedAt: run.ports.now });
  run.record({ type: "task-closed", element: task.step, task: task.id, state }, task);
}

export async function closeTask(scope: Scope, task: Task, state: Closure): Promise<void> {
  markClosed(scope.run, task, state);
  await fireTaskListeners(scope, scope.run.stepOf(task), { event: "delete", task });
}

/** The added signers' tasks and the subtasks of a token. The model's listeners know nothing of them. */
export async function extrasOf(run: Run, token: Token): Promise<Task[]> {
  return token.hasExtras ? (await run.ledger.tasksAt(token.id)).filter(({ parentId }) => parentId !== null) : [];
}

export async function closeExtras(run: Run, token: Token, closure: Closure, which = (_: Task) => true): Promise<void> {
  for (const task of await extrasOf(run, token)) {
    if (!isPending(task) || !which(task)) continue;
    markClosed(run, task, closure);
    await closeExtras(run, token, closure, ({ parentId }) => parentId === task.id);
  }
}

/** A task of its own for an added signer or a subtask. */
export function addExtra(run: Run, parent: Task, fields: Partial<Task> & Pick<Task, "kind" | "assignee">): Task {
  const { newId, now, actor } = run.ports;
  run.tokens.get(parent.tokenId).hasExtras = true;
  run.ledger.admit("person", fields.assignee);
  const task = run.ledger.tasks.add({
    ...parent,
    ...unacted,
    id: newId(),
    parentId: parent.id,
    addedBy: actor,
    seatId: null,
    state: "open",
    candidateUsers: [],
    candidateGroups: [],
    openedAt: now,
    dueAt: null,
    revision: run.instance.state.revision,
    ...fields,
  } as Task);
  if (task.state === "open") announce(run, task);
  else task.sequence = run.instance.state.sequence;
  return task;
}
