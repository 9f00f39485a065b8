import type { Actor } from "../approvals/actor.ts";
import { takeUp } from "../approvals/holders.ts";
import { returnTargets, returnToRequester, returnToStep } from "../approvals/returns.ts";
import { checkMayReturn, checkReasonGiven } from "../approvals/rights.ts";
import { Refusal } from "../base/refusal.ts";
import type { Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";

/** `to` is a step's id, or `requester`. */
export async function returnTask(
  run: Run,
  task: Task,
  actor: Actor,
  { to, comment }: { to: string; comment?: string },
) {
  const capacity = await checkMayReturn(run, task, actor);
  checkReasonGiven(run, capacity, comment);
  await takeUp(run, task, actor, capacity);
  const { toRequester, steps } = returnTargets(run, task);
  const targets = [...(toRequester ? ["requester"] : []), ...steps.map(({ step }) => step.id)];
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
    override: capacity === "override",
    comment: comment ?? null,
    revision,
  });
  run.ledger.admit("person", actor.id);
  run.record({ type: "request-returned", element: task.step, task: task.id, to: target ? to : null, comment }, task);
  await (target ? returnToStep(run, target) : returnToRequester(run));
}
