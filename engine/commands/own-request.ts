import type { Actor } from "../approvals/actor.ts";
import { holderOf, recusedAt } from "../approvals/holders.ts";
import { Refusal } from "../base/refusal.ts";
import { userTasksOf } from "../model/graph.ts";
import type { Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { isCandidate, standsIn } from "./holding.ts";

// In a request from which they are recused, an admin is a requester like any other. The runner refuses them every
// command that does not say `allowsRecused`, so a new command is closed to them until someone has thought about it.

/** By the process, or by any one step: whoever can steer the other steps can steer around that one. */
export function isRecusedFrom(run: Run, person: string): boolean {
  if (run.instance.requester !== person) return false;
  const steps = run.models.flatMap(userTasksOf);
  return run.instance.recused === person || steps.some((step) => recusedAt(run, step) === person);
}

export const isRecusedAdmin = (run: Run, actor: Actor | undefined) =>
  Boolean(actor?.administers && isRecusedFrom(run, actor.id));

export function checkMaySteer(run: Run, actor: Actor | undefined): void {
  if (isRecusedAdmin(run, actor))
    throw new Refusal("recused", "This is your own request, so another admin must do this.");
}

/** They keep what anyone may do with a task of their own, and have no say in other people's. */
export function actingOn(run: Run, task: Task, actor: Actor): Actor {
  checkNotServiceAccount(task, actor);
  if (!isRecusedAdmin(run, actor)) return actor;
  const isOwn = [task.assignee, holderOf(task)].includes(actor.id) || isCandidate(task, actor) || standsIn(task, actor);
  if (!isOwn) checkMaySteer(run, actor);
  return { ...actor, administers: false, mayOverride: false, operates: false };
}

/** Anyone can type a service account's id into a people field, and that must not give a program a vote of its own. */
export function checkNotServiceAccount(task: Task, actor: Actor): void {
  const isNamed = task.assignee === null ? task.candidateUsers.includes(actor.id) : task.assignee === actor.id;
  if (actor.isServiceAccount && task.isApproval && isNamed)
    throw new Refusal("forbidden", "A service account cannot be an approver. An admin can give this task to a person.");
}
