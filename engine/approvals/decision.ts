import { holderOf, isPending } from "../runtime/ledger.ts";
import type { Automatic, Decision, Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { notePlainVoter } from "./one-vote.ts";
import { resubmit } from "./returns.ts";
import { closeExtras, extrasOf, loadSeatOf, markClosed, resumeTask, scopeOf } from "./task-states.ts";
import { type Answered, completeUserTask } from "./user-task.ts";
import { castVote } from "./vote.ts";

export interface Decided {
  decision: Decision;
  /** The person who decided. Absent where a step's rule did. */
  actor?: string;
  automatic?: Automatic;
  override?: boolean;
  comment?: string;
  /** Set if the step's outcome variable came with the decision, in a type that it should keep. */
  answered?: Answered;
}

/** Records a decision that has been checked, and does what follows from it. */
export async function takeDecision(run: Run, task: Task, decided: Decided): Promise<void> {
  const { decision, actor = null, automatic, override = false, comment } = decided;
  const { ledger } = run;
  const token = run.tokens.get(task.tokenId);
  const holder = holderOf(task);
  const first = (task.seatId ? ledger.seats.get(task.seatId).firstHolder : null) ?? task.heldFor;
  const owner = holder === actor ? first : (holder ?? first);
  ledger.tasks.update(task, {
    state: decision,
    closedAt: run.ports.now,
    actor,
    override,
    comment: comment ?? null,
    automatic: automatic ?? null,
    assignee: holder,
    delegation: task.delegation && "resolved",
    revision: run.instance.state.revision,
  });
  ledger.admit("person", override ? actor : null);
  notePlainVoter(run, task);
  const round = task.roundId ? ledger.rounds.get(task.roundId).number : null;
  const event = { element: task.step, task: task.id, decision, override, seat: task.seatId, round, comment, automatic };
  run.record({ type: "task-decided", ...event, for: owner === actor ? null : owner }, task);

  await closeExtras(run, token, "not-needed", ({ kind, parentId }) => kind === "subtask" && parentId === task.id);
  if (task.kind === "resubmit") await resubmit(run, token);
  else if (task.kind === "step") await advance(run, task, decided.answered);
  else if (task.kind === "signer") await advance(run, await parentOf(run, task));
}

export async function parentOf(run: Run, extra: Task): Promise<Task> {
  await run.ledger.tasksAt(extra.tokenId);
  await loadSeatOf(run, extra);
  return run.ledger.tasks.get(extra.parentId ?? "");
}

/** A step's task counts once it and all of its added signers have said yes, or any of them has said no. */
export async function advance(run: Run, task: Task, answered?: Answered): Promise<void> {
  const { ledger } = run;
  const token = run.tokens.get(task.tokenId);
  const isOwn = ({ parentId }: Task) => parentId === task.id;
  const signers = (await extrasOf(run, token)).filter((each) => isOwn(each) && each.kind === "signer");
  const awaited = signers.filter(isPending);
  const isRejected = [task, ...signers].some(({ state }) => state === "rejected");
  if (!isRejected && isPending(task)) {
    const waits = awaited.some(({ signs }) => signs === "before");
    const isItsTurn = !task.seatId || ledger.seats.get(task.seatId).state === "open";
    if (waits) ledger.tasks.update(task, { state: "waiting" });
    else if (task.state === "waiting" && isItsTurn) await resumeTask(run, task);
    return;
  }
  if (!isRejected && awaited.length) {
    for (const signer of awaited) if (signer.state === "waiting") await resumeTask(run, signer);
    return;
  }

  await closeExtras(run, token, "not-needed", isOwn);
  if (isPending(task)) markClosed(run, task, "not-needed");
  const decision = isRejected ? "rejected" : task.state === "completed" ? "completed" : "approved";
  if (task.roundId && task.seatId && decision !== "completed") {
    await castVote(run, token, {
      task,
      round: ledger.rounds.get(task.roundId),
      seat: ledger.seats.get(task.seatId),
      vote: decision,
    });
  } else await completeUserTask(scopeOf(run, task), task, decision, decision === task.state ? answered : undefined);
}
