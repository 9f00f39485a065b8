import type { Actor } from "../approvals/actor.ts";
import { holderOf } from "../approvals/holders.ts";
import { Refusal } from "../base/refusal.ts";
import type { Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { addSubtask, delegate, resolve } from "./delegate.ts";
import { actAsHolder, checkNotDelegated, checkOffered, notYours, transfer } from "./holding.ts";
import { actingOn, checkMaySteer } from "./own-request.ts";
import { remind, withdraw } from "./requester.ts";
import { returnTask } from "./return.ts";
import { addComment, copy } from "./share.ts";
import { addSigners, removeSeat, removeSigner, type Signers } from "./signers.ts";
import { takeBack } from "./take-back.ts";

/** What people can do with a task besides deciding it. */
export type TaskAction = { comment?: string } & (
  | { action: "transfer" | "delegate"; to: string }
  /** `to` is a step's id, or `requester`. */
  | { action: "return"; to: string }
  | { action: "resolve" | "take-back" | "remove" }
  | ({ action: "add-signers" } & Signers)
  | { action: "subtask"; to: string; name: string }
);

export type RequestAction = { comment?: string } & (
  | { action: "withdraw" | "remind" }
  | { action: "copy"; people: string[] }
  | { action: "comment"; mentions?: string[] }
  | { action: "remove-seat"; roundId: string; seatId: string }
);

export async function actOnTask(
  run: Run,
  task: Task,
  caller: Actor,
  call: TaskAction,
  allowOverride: boolean,
): Promise<void> {
  const { comment } = call;
  const actor = actingOn(run, task, caller);
  const asHolder = async (action: "transfer" | "delegate" | "subtask") => {
    await actAsHolder(run, task, actor);
    if (action === "transfer") checkNotDelegated(task);
    if (task.kind === "resubmit" && action !== "subtask")
      throw new Refusal("forbidden", "Only the requester can resubmit a request.");
    checkOffered(run.stepOf(task), action);
  };
  switch (call.action) {
    case "transfer":
      if (!actor.administers) await asHolder("transfer");
      return transfer(run, task, call.to, comment, { byAdmin: Boolean(actor.administers) });
    case "delegate":
      await asHolder("delegate");
      return delegate(run, task, call.to, comment);
    case "resolve":
      // Its holder can also call it back.
      if (task.assignee !== actor.id && holderOf(task) !== actor.id && !actor.administers) throw notYours(task);
      return resolve(run, task, comment);
    case "subtask":
      await asHolder("subtask");
      return void addSubtask(run, task, { name: call.name, assignee: call.to, description: comment });
    case "add-signers":
      return addSigners(run, task, actor, call);
    case "remove":
      return removeSigner(run, task, actor, comment ?? "");
    case "take-back":
      return takeBack(run, task, actor, comment);
    case "return":
      return returnTask(run, task, actor, call, allowOverride);
  }
}

export async function actOnRequest(run: Run, actor: Actor, call: RequestAction): Promise<void> {
  const { comment } = call;
  switch (call.action) {
    case "withdraw":
      return withdraw(run, actor, comment);
    case "remind":
      return remind(run, actor, comment);
    case "copy":
      return copy(run, call.people, comment);
    case "comment":
      return addComment(run, { comment: comment ?? "", mentions: call.mentions });
    case "remove-seat":
      checkMaySteer(run, actor);
      return removeSeat(run, call.roundId, call.seatId, actor, comment ?? "");
  }
}
