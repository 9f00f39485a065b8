import type { Actor } from "../approvals/actor.ts";
import { checkMayTake, holderOf, move, recusedAt } from "../approvals/holders.ts";
import { lend } from "../approvals/lent-seats.ts";
import { Refusal } from "../base/refusal.ts";
import type { UserTask } from "../model/graph.ts";
import type { StepAction } from "../model/step-settings.ts";
import type { Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { checkNotServiceAccount } from "./own-request.ts";
import { checkActive } from "./suspend.ts";

// The commands that change who holds a task, and the checks that others share with them.

export async function claim(run: Run, task: Task, actor: Actor): Promise<void> {
  checkNotServiceAccount(task, actor);
  if (task.assignee !== actor.id && !isCandidate(task, actor)) throw notYours(task);
  checkOpen(run, task);
  if (task.assignee === actor.id) return;
  if (task.assignee !== null) throw claimed(task);
  checkNotRecused(run, task, actor);
  await move(run, task, { type: "task-claimed", to: actor.id });
}

export async function release(run: Run, task: Task, actor: Actor): Promise<void> {
  checkNotServiceAccount(task, actor);
  if (task.assignee !== actor.id) throw notYours(task);
  checkOpen(run, task);
  checkNotDelegated(task);
  if (!task.candidateUsers.length && !task.candidateGroups.length) {
    throw new Refusal("cannot-release", "This task was not offered to anyone else, so it cannot be released.");
  }
  await move(run, task, { type: "task-released", to: null });
}

export async function transfer(run: Run, task: Task, to: string, comment: string | undefined, { byAdmin = true } = {}) {
  checkOpen(run, task);
  await checkMayTake(run, task, to, { byAdmin });
  if (task.assignee !== to || task.delegation === "pending")
    await move(run, task, { type: "task-transferred", to, comment });
}

export const standsIn = (task: Task, { standsInFor }: Actor) =>
  task.kind !== "resubmit" && task.delegation !== "pending" && Boolean(standsInFor?.some((id) => id === task.assignee));

/** Makes the task the actor's if it is offered to them, or is that of someone whom they stand in for. */
export async function takeUp(run: Run, task: Task, actor: Actor): Promise<void> {
  if (task.assignee !== actor.id && holderOf(task) === actor.id) checkNotDelegated(task);
  if (standsIn(task, actor)) {
    checkOpen(run, task);
    await checkMayTake(run, task, actor.id, { byAdmin: false });
    lend(run, task, actor.id);
    await move(run, task, { type: "task-transferred", to: actor.id, by: "stand-in" });
  } else await claim(run, task, actor);
  if (task.assignee !== actor.id) throw notYours(task);
}

/** For an action that leaves the task open. It stays its holder's, so that both they and a stand-in can still vote. */
export async function actAsHolder(run: Run, task: Task, actor: Actor): Promise<void> {
  if (!standsIn(task, actor)) return takeUp(run, task, actor);
  checkOpen(run, task);
  await checkMayTake(run, task, actor.id, { byAdmin: false });
  run.ledger.admit("person", actor.id);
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

/** Under any policy but all pass, a friend's extra seat could help a vote through. */
export function offers({ settings, countersign }: UserTask, action: StepAction): boolean {
  return settings.actions[action] ?? (action !== "add-parallel" || (countersign?.policy ?? "all-pass") === "all-pass");
}

export function checkOffered(step: UserTask, action: StepAction): void {
  if (offers(step, action)) return;
  const name = step.name ?? step.id;
  throw new Refusal("not-offered", `The step "${name}" does not offer this action (${action}).`, {
    step: name,
    action,
  });
}

const claimed = ({ assignee }: Task) =>
  new Refusal("task-claimed", `${assignee} has already claimed this task.`, { person: assignee });

export function isCandidate(
  task: Pick<Task, "candidateUsers" | "candidateGroups">,
  { id, groups = [] }: Actor,
): boolean {
  return task.candidateUsers.includes(id) || groups.some((group) => task.candidateGroups.includes(group));
}

export function checkOpen(run: Run, { state }: Task): void {
  if (state === "waiting") throw new Refusal("task-waiting", "This task waits for others to sign first.");
  if (state !== "open") throw new Refusal("task-closed", `This task is already closed (${state}).`, { state });
  checkActive(run);
}

export function checkNotDelegated({ delegation, assignee: person }: Task): void {
  if (delegation !== "pending") return;
  throw new Refusal("task-delegated", `This task is delegated to ${person}, who can only look at it and resolve it.`, {
    person,
  });
}

export function checkNotRecused(run: Run, task: Task, actor: Actor): void {
  if (task.isApproval && actor.id === recusedAt(run, run.stepOf(task)))
    throw new Refusal("recused", "You cannot decide your own request.");
}

export function notYours(task: Task): Refusal {
  return new Refusal("not-your-task", `The task "${task.name}" is someone else's.`, { task: task.name });
}
