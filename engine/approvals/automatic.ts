import type { Field } from "../forms/field.ts";
import type { Automatic, Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { roundAt } from "../runtime/step-verdicts.ts";
import { parentOf, takeDecision } from "./decision.ts";
import { changedSince } from "./guards.ts";
import { passOn, passOnIfAbsent } from "./holders.ts";
import { recusedAt } from "./recusal.ts";
import { removedAt } from "./removals.ts";
import { hasCandidates } from "./rights.ts";
import { scopeOf } from "./task-states.ts";

// The rules of a step that act on a task as it opens.

export async function applyRules(run: Run, task: Task, wasRecused: boolean): Promise<void> {
  const token = run.tokens.get(task.tokenId);
  const step = run.stepOf(task);
  const { whenNobody, whenRequester, whenRepeated, keepsVotes } = step.settings;
  const recused = recusedAt(run, step);
  if (wasRecused && recused !== null && whenRequester === "manager")
    await passOn(run, task, [await run.ports.managerOf(recused)], "requester");
  // An admin chose the successor, so a designated seat goes to them too.
  if (task.assignee !== null) await passOn(run, task, [task.assignee], "absent", { byAdmin: true });
  // A plain loop can have thousands of instances, and each would ask the directory.
  if (task.assignee !== null && (token.index === undefined || task.isApproval)) await passOnIfAbsent(run, task);
  if (isVacant(task) && whenNobody.kind === "ask") await passOn(run, task, [whenNobody.person], "nobody");
  if (!keepsVotes && whenRepeated === "ask" && whenNobody.kind !== "skip") return;
  // As a move of its own, so that the round's other seats have opened first.
  run.plan(token, async () => {
    const reason = task.state === "open" ? await reasonToApprove(run, task) : undefined;
    if (reason) await decideByRule(run, task, "approved", reason);
  });
}

const isVacant = (task: Task) => task.assignee === null && !hasCandidates(task);

async function reasonToApprove(run: Run, task: Task): Promise<Automatic | undefined> {
  const token = run.tokens.get(task.tokenId);
  const { whenNobody, whenRepeated, keepsVotes } = run.stepOf(task).settings;
  if (isVacant(task)) {
    const seats = task.roundId ? await run.ledger.seatsOf(task.roundId) : [];
    const isAlone = seats.every(({ holder, designated }) => holder === null && !designated);
    // To be left with nobody by an admin's removals is not to have had nobody to ask.
    return whenNobody.kind === "skip" && isAlone && !removedAt(run, task).length ? "nobody" : undefined;
  }
  if (!task.isApproval || task.assignee === null) return undefined;
  // Someone who took a vote back wants to be asked.
  if (
    (await run.ledger.tasksAt(token.id)).some(({ seatId, state }) => seatId === task.seatId && state === "taken-back")
  )
    return undefined;
  if (keepsVotes && (await approvedAt(run, roundAt(run, token).follows, task))) return "carried-over";
  const before = whenRepeated === "approve" ? run.tokens.wholeOf(token).visits?.at(-1) : undefined;
  return before?.step !== task.step && (await approvedAt(run, before?.visit, task)) ? "repeated" : undefined;
}

/** Whether this task's holder approved at an earlier visit, in person, and what this step guards is still as they saw it. */
async function approvedAt(run: Run, visit: string | undefined, task: Task): Promise<boolean> {
  const earlier = visit ? await run.ledger.tasksAt(visit) : [];
  const isCosigned = ({ id }: Task) =>
    earlier.every(
      ({ kind, parentId, state }) =>
        kind !== "signer" || parentId !== id || state === "approved" || state === "removed",
    );
  const isOwn = ({ actor, automatic }: Task) =>
    actor === task.assignee || automatic === "carried-over" || automatic === "repeated";
  // Each call maps the request's data to names of its own, so there any change may be a guarded one.
  const isAsSeen = ({ instanceId, revision }: Task) =>
    instanceId === task.instanceId
      ? !changedSince(run, task, revision).length
      : run.instance.state.replaced.every((change) => change.revision <= revision);
  return earlier.some(
    (each) =>
      each.kind === "step" &&
      each.state === "approved" &&
      each.assignee === task.assignee &&
      isOwn(each) &&
      isCosigned(each) &&
      isAsSeen(each),
  );
}

/** Only the person's own earlier vote fills a designated seat, and no rule makes up what a form requires. */
export async function decideByRule(
  run: Run,
  task: Task,
  vote: "approved" | "rejected",
  automatic: Automatic,
): Promise<void> {
  const { seatId } = task.kind === "signer" ? await parentOf(run, task) : task;
  const isDesignated = seatId !== null && run.ledger.seats.get(seatId).designated;
  if (vote === "approved" ? isDesignated && automatic !== "carried-over" : !task.isApproval) return;
  const scope = scopeOf(run, task);
  const isMissing = ({ name, required, editable }: Field) =>
    required && editable && (scope.get(name)?.value ?? null) === null;
  if (vote === "approved" && task.kind === "step" && run.stepOf(task).form.some(isMissing)) return;
  await takeDecision(run, task, { decision: task.isApproval ? vote : "completed", automatic });
}
