import type { Actor } from "../approvals/actor.ts";
import { endLoan } from "../approvals/holders.ts";
import { checkMayTakeBack } from "../approvals/rights.ts";
import { recount } from "../approvals/vote.ts";
import type { Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";

/** The seat is pending again, with a new task. Where seats vote in order, whoever's turn it was waits again. */
export async function takeBack(run: Run, task: Task, actor: Actor, comment?: string): Promise<void> {
  const { ledger } = run;
  await checkMayTakeBack(run, task, actor);
  const tasks = await ledger.tasksAt(task.tokenId);
  const step = run.stepOf(task);
  const seat = ledger.seats.get(task.seatId ?? "");
  ledger.tasks.update(task, { state: "taken-back" });
  ledger.seats.update(seat, { state: "waiting", holder: await endLoan(run, run.tokens.get(task.tokenId), seat) });
  run.record({ type: "vote-taken-back", element: task.step, task: task.id, comment }, task);

  for (const later of step.multiInstance?.sequential ? await ledger.seatsOf(seat.roundId) : []) {
    const open =
      later.position > seat.position && tasks.find(({ seatId, state }) => seatId === later.id && state === "open");
    if (!open) continue;
    ledger.tasks.update(open, { state: "waiting" });
    ledger.seats.update(later, { state: "waiting" });
  }
  await recount(run, run.tokens.get(task.tokenId), ledger.rounds.get(seat.roundId));
}
