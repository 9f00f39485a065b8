import type { Actor } from "../approvals/actor.ts";
import { endLoan } from "../approvals/lent-seats.ts";
import { recount } from "../approvals/vote.ts";
import { Refusal } from "../base/refusal.ts";
import type { Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { checkOffered, notYours } from "./holding.ts";
import { checkActive } from "./suspend.ts";

/** Whether its step is still open, with this vote standing alone for its seat. `tasks` holds its token's. */
export function canBeTakenBack(run: Run, task: Task, tasks: Task[]): boolean {
  const isVote = task.seatId !== null && (task.state === "approved" || task.state === "rejected");
  const signers = tasks.filter(
    ({ kind, roundId, state }) => kind === "signer" && roundId === task.roundId && state !== "removed",
  );
  // The new task would be rid of them, and of their no.
  const hasSigners = signers.some(
    ({ parentId, signs, state }) => parentId === task.id && (signs === "after" || state !== "approved"),
  );
  // In order, a later seat cannot be made to wait again while its signers are being asked.
  const isPassed = signers.some(({ state }) => state === "open") && run.stepOf(task).multiInstance?.sequential;
  const isOpen =
    isVote &&
    run.tokens.find(task.tokenId)?.roundId === task.roundId &&
    run.ledger.rounds.get(task.roundId ?? "").state === "open";
  return isOpen && !hasSigners && !isPassed;
}

/** The seat is pending again, with a new task. Where seats vote in order, whoever's turn it was waits again. */
export async function takeBack(run: Run, task: Task, actor: Actor, comment?: string): Promise<void> {
  const { ledger } = run;
  if ((task.actor ?? task.assignee) !== actor.id) throw notYours(task);
  const tasks = await ledger.tasksAt(task.tokenId);
  if (!task.roundId || !task.seatId || !canBeTakenBack(run, task, tasks)) {
    throw new Refusal(
      "cannot-take-back",
      "A vote can be taken back only while its step is open, and before added signers are asked.",
    );
  }
  checkActive(run);
  const step = run.stepOf(task);
  checkOffered(step, "take-back");
  const seat = ledger.seats.get(task.seatId);
  ledger.tasks.update(task, { state: "taken-back" });
  ledger.seats.update(seat, { state: "waiting", holder: await endLoan(run, run.tokens.get(task.tokenId), seat) });
  run.record({ type: "vote-taken-back", element: task.step, task: task.id, comment }, task);

  for (const later of step.multiInstance?.sequential ? await ledger.seatsOf(task.roundId) : []) {
    const open =
      later.position > seat.position && tasks.find(({ seatId, state }) => seatId === later.id && state === "open");
    if (!open) continue;
    ledger.tasks.update(open, { state: "waiting" });
    ledger.seats.update(later, { state: "waiting" });
  }
  await recount(run, run.tokens.get(task.tokenId), ledger.rounds.get(task.roundId));
}
