// Nobody decides their own request. Where it recuses them, an admin is a requester like any other: the runner refuses
// them every command that does not say `allowsRecused`, so a new command is closed to them until someone opens it.

import { Refusal } from "../base/refusal.ts";
import { givesSay } from "../model/answers.ts";
import type { UserTask } from "../model/graph.ts";
import { isApproval } from "../model/graph.ts";
import { nodeIn } from "../model/resubmission.ts";
import { recusesRequester } from "../model/safeguards.ts";
import type { Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import type { Actor } from "./actor.ts";

/** The requester, if the step, its process or one that called it recuses them. */
export function recusedBy(run: Run, step: UserTask): string | null {
  const { requester, recused, state } = run.instance;
  if (step.settings.whenRequester !== "process") return requester;
  return state.recusingCalls?.includes(modelWith(run, step).id) ? requester : recused;
}

/** The person who may not do this step. Nobody is kept from mere work, nor from what the model asks of the requester. */
export function recusedAt(run: Run, step: UserTask): string | null {
  const recused = recusedBy(run, step);
  const isOwnRule = isApproval(step) && step.settings.whenRequester !== "process";
  return recused !== null && (isOwnRule || givesSay(modelWith(run, step), step)) ? recused : null;
}

const modelWith = (run: Run, step: UserTask) =>
  run.models.find((model) => nodeIn(model, step.id) === step) ?? run.model;

const isRecusedAt = (run: Run, step: UserTask, person: string | null) =>
  person !== null && person === recusedAt(run, step);

export const isRecusedFrom = (run: Run, task: Task, person: string | null) =>
  task.kind !== "subtask" && isRecusedAt(run, run.stepOf(task), person);

export function isRecusedAdmin(run: Run, actor: Actor | undefined): boolean {
  const { requester, recused, state } = run.instance;
  if (!actor?.administers || actor.id !== requester) return false;
  return recusesRequester(run.models, { process: recused === requester, calls: state.recusingCalls ?? [] });
}

/** Trying failed work again gives no say, so an admin who is alone can do it for their own request. */
export function checkMayChangeWork(
  run: Run,
  actor: Actor | undefined,
  work: { retries: number | null },
  { retries, dueAt, priority }: { retries?: number | null; dueAt?: Date; priority?: unknown },
): void {
  const isRetry = work.retries === 0 && Boolean(retries) && dueAt === undefined && priority === undefined;
  if (!isRetry) checkMaySteer(run, actor);
}

export function checkMaySteer(run: Run, actor: Actor | undefined): void {
  if (isRecusedAdmin(run, actor))
    throw new Refusal("recused", "This is your own request, so another admin must do this.");
}

export function checkNotRecused(run: Run, task: Task, person: string): void {
  if (isRecusedFrom(run, task, person)) throw new Refusal("recused", "You cannot decide your own request.");
}

/** To change the total of one's own request is to have a say in it, admin or not. */
export function checkDisinterested(run: Run, step: UserTask, actor: Actor): void {
  if (isRecusedAt(run, step, actor.id)) throw new Refusal("recused", "You cannot change who decides your own request.");
}

/** Even where a model may ask its requester, nobody can hand them a say. */
export function checkNotRequester(run: Run, person: string): void {
  if (person !== run.instance.requester) return;
  throw new Refusal("transfer-to-requester", `${person} made this request, so an approval cannot be moved to them.`, {
    person,
  });
}
