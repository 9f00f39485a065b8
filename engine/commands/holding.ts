import { seatScope } from "../countersign/seats.ts";
import { assignTask } from "../elements/user-task.ts";
import { Refusal } from "../refusal.ts";
import type { Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import type { Actor } from "./actor.ts";
import { checkActive } from "./suspend.ts";

// Who holds a task, and the commands that change it.

export async function claim(run: Run, task: Task, actor: Actor): Promise<void> {
  if (task.assignee !== actor.id && !isCandidate(task, actor)) throw notYours(task);
  checkOpen(run, task);
  if (task.assignee === actor.id) return;
  if (task.assignee !== null) throw claimed(task);
  checkNotRecused(run, task, actor);
  await move(run, task, { type: "task-claimed", to: actor.id });
}

export async function release(run: Run, task: Task, actor: Actor): Promise<void> {
  if (task.assignee !== actor.id) throw notYours(task);
  checkOpen(run, task);
  if (!task.candidateUsers.length && !task.candidateGroups.length) {
    throw new Refusal("cannot-release", "This task was not offered to anyone else, so it cannot be released.");
  }
  await move(run, task, { type: "task-released", to: null });
}

/** The seat moves whole: a designated seat stays designated. */
export async function transfer(run: Run, task: Task, to: string, comment: string | undefined): Promise<void> {
  checkOpen(run, task);
  if (task.isApproval && to === run.instance.requester) {
    throw new Refusal("transfer-to-requester", `${to} made this request, so an approval cannot be moved to them.`, {
      person: to,
    });
  }
  if (task.assignee !== to) await move(run, task, { type: "task-transferred", to, comment });
}

export interface Assigning {
  to: string | null;
  /** As a claim: refused if someone else holds it. */
  onlyIfFree: boolean;
}

/** An integration gives a task to someone, or to nobody. Choosing who votes is as good as voting, so it needs that right. */
export async function assign(run: Run, task: Task, actor: Actor, { to, onlyIfFree }: Assigning): Promise<void> {
  checkOpen(run, task);
  if (task.assignee === to) return;
  if (onlyIfFree && to !== null && task.assignee !== null) throw claimed(task);
  if (!(to === actor.id && task.assignee === null && isCandidate(task, actor))) checkMayArrange(task, actor);
  if (to === null) return move(run, task, { type: "task-released", to });
  if (!onlyIfFree) return transfer(run, task, to, undefined);
  checkNotRecused(run, task, { id: to });
  await move(run, task, { type: "task-claimed", to });
}

export function checkMayArrange(task: Task, actor: Actor): void {
  if (task.isApproval && !actor.mayOverride) {
    throw new Refusal("forbidden", `"${task.name}" is an approval. Changing who decides it needs the override right.`);
  }
}

const claimed = ({ assignee }: Task) =>
  new Refusal("task-claimed", `${assignee} has already claimed this task.`, { person: assignee });

interface Move {
  type: "task-claimed" | "task-released" | "task-transferred";
  to: string | null;
  comment?: string;
}

async function move(run: Run, task: Task, { type, to, comment }: Move): Promise<void> {
  if (to !== null && task.roundId && (await run.ledger.seatWith(task.roundId, { holder: to }))) {
    throw new Refusal("already-seated", `${to} already has a seat in this round, and nobody votes twice.`, {
      person: to,
    });
  }
  const from = task.assignee;
  await assignTask(scopeOf(run, task), task, to);
  run.record({ type, element: task.step, task: task.id, from, to: task.assignee, comment }, task);
}

export function scopeOf(run: Run, { tokenId, roundId, seatId }: Task): Scope {
  const token = run.tokens.get(tokenId);
  const { rounds, seats } = run.ledger;
  return roundId && seatId ? seatScope(run, token, rounds.get(roundId), seats.get(seatId)) : new Scope(run, token);
}

export function isCandidate(
  task: Pick<Task, "candidateUsers" | "candidateGroups">,
  { id, groups = [] }: Actor,
): boolean {
  return task.candidateUsers.includes(id) || groups.some((group) => task.candidateGroups.includes(group));
}

export function checkOpen(run: Run, { state }: Task): void {
  if (state !== "open") throw new Refusal("task-closed", `This task is already closed (${state}).`, { state });
  checkActive(run);
}

export function checkNotRecused(run: Run, task: Task, actor: Actor): void {
  if (task.isApproval && actor.id === run.instance.recused)
    throw new Refusal("recused", "You cannot decide your own request.");
}

export function notYours(task: Task): Refusal {
  return new Refusal("not-your-task", `The task "${task.name}" is someone else's.`, { task: task.name });
}
