import type { Actor } from "../approvals/actor.ts";
import { mayReturnToRequester, returnTargets, returnToRequester, returnToStep } from "../approvals/returns.ts";
import { Refusal } from "../base/refusal.ts";
import type { Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { authorize } from "./decide.ts";
import { checkOffered } from "./holding.ts";

/** `to` is a step's id, or `requester`. */
export async function returnTask(
  run: Run,
  task: Task,
  actor: Actor,
  { to, comment }: { to: string; comment?: string },
  allowOverride: boolean,
) {
  const override = await authorize(run, task, { ...actor, operates: false }, allowOverride);
  checkOffered(run.stepOf(task), "return");
  const isReturnable = task.kind === "step" || task.kind === "signer";
  const steps = isReturnable ? returnTargets(run, task) : [];
  const targets = [
    ...(isReturnable && mayReturnToRequester(run) ? ["requester"] : []),
    ...steps.map(({ step }) => step.id),
  ];
  if (!targets.includes(to)) {
    const choice = targets.length
      ? `It can go back to: ${targets.join(", ")}.`
      : "There is nowhere for it to go back to.";
    throw new Refusal("cannot-return", `This task cannot be returned to "${to}". ${choice}`, { to, targets });
  }
  const target = to === "requester" ? undefined : steps.find(({ step }) => step.id === to);
  const { revision } = run.instance.state;
  run.ledger.tasks.update(task, {
    state: "returned",
    closedAt: run.ports.now,
    actor: actor.id,
    override,
    comment: comment ?? null,
    revision,
  });
  run.ledger.admit("person", actor.id);
  run.record({ type: "request-returned", element: task.step, task: task.id, to: target ? to : null, comment }, task);
  await (target ? returnToStep(run, target) : returnToRequester(run));
}
