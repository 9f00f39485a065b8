import type { Actor } from "../approvals/actor.ts";
import { actAs } from "../approvals/holders.ts";
import { checkMayAskForHelp, checkMayResolve, checkMayTransfer } from "../approvals/rights.ts";
import type { Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { addSubtask, delegate, resolve } from "./delegate.ts";
import { transfer } from "./holding.ts";
import { mention } from "./request-actions.ts";
import { returnTask } from "./return.ts";
import { addSigners, removeSigner, type Signers } from "./signers.ts";
import { takeBack } from "./take-back.ts";

/** What people can do with a task besides deciding it. */
export type TaskAction = { comment?: string; mentions?: string[] } & (
  | { action: "transfer" | "delegate"; to: string }
  /** `to` is a step's id, or `requester`. */
  | { action: "return"; to: string }
  | { action: "resolve" | "take-back" | "remove" }
  | ({ action: "add-signers" } & Signers)
  | { action: "subtask"; to: string; name: string }
);

export async function actOnTask(run: Run, task: Task, actor: Actor, call: TaskAction): Promise<void> {
  const { comment } = call;
  mention(run, call.mentions);
  switch (call.action) {
    case "transfer": {
      const capacity = await checkMayTransfer(run, task, actor);
      await actAs(run, task, actor, capacity);
      return transfer(run, task, call.to, comment, { byAdmin: capacity === "admin" });
    }
    case "delegate":
      await actAs(run, task, actor, await checkMayAskForHelp(run, task, actor, "delegate"));
      return delegate(run, task, call.to, comment);
    case "resolve":
      checkMayResolve(run, task, actor);
      return resolve(run, task, comment);
    case "subtask":
      await actAs(run, task, actor, await checkMayAskForHelp(run, task, actor, "subtask"));
      return void addSubtask(run, task, { name: call.name, assignee: call.to, description: comment });
    case "add-signers":
      return addSigners(run, task, actor, call);
    case "remove":
      return removeSigner(run, task, actor, comment ?? "");
    case "take-back":
      return takeBack(run, task, actor, comment);
    case "return":
      return returnTask(run, task, actor, call);
  }
}
