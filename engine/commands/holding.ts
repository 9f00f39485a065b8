// The commands that change who holds a task.
import type { Actor } from "../approvals/actor.ts";
import { renewIfOverdue } from "../approvals/deadlines.ts";
import { move } from "../approvals/holders.ts";
import {
  checkMayAssign,
  checkMayClaim,
  checkMayClaimFor,
  checkMayRelease,
  checkMayTake,
  checkOpen,
  checkUnclaimed,
} from "../approvals/rights.ts";
import { holderOf } from "../runtime/ledger.ts";
import type { Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";

export async function claim(run: Run, task: Task, actor: Actor): Promise<void> {
  if ((await checkMayClaim(run, task, actor)) === "candidate")
    await move(run, task, { type: "task-claimed", to: actor.id });
}

export async function release(run: Run, task: Task, actor: Actor): Promise<void> {
  checkMayRelease(run, task, actor);
  await move(run, task, { type: "task-released", to: null });
}

/** The caller has checked that the actor may move it. This checks that it may go to that person. */
export async function transfer(run: Run, task: Task, to: string, comment: string | undefined, { byAdmin = true } = {}) {
  const from = holderOf(task);
  await handTo(run, task, to, comment, byAdmin);
  if (from !== to) await renewIfOverdue(run, task);
}

async function handTo(run: Run, task: Task, to: string, comment: string | undefined, byAdmin: boolean) {
  checkOpen(run, task);
  await checkMayTake(run, task, to, { byAdmin });
  if (task.assignee !== to || task.delegation === "pending")
    await move(run, task, { type: "task-transferred", to, comment });
}

export interface Assigning {
  to: string | null;
  /** As a claim: refused if someone else holds it. */
  onlyIfFree: boolean;
}

/** An integration gives a task to someone, or to nobody. Its due date stays, as in the peers. */
export async function assign(run: Run, task: Task, actor: Actor, { to, onlyIfFree }: Assigning): Promise<void> {
  checkOpen(run, task);
  if (task.assignee === to) return;
  if (onlyIfFree && to !== null) checkUnclaimed(task);
  checkMayAssign(run, task, actor, to);
  if (to === null) return move(run, task, { type: "task-released", to });
  if (!onlyIfFree) return handTo(run, task, to, undefined, true);
  await checkMayClaimFor(run, task, to);
  await move(run, task, { type: "task-claimed", to });
}
