import { isApproval, type UserTask } from "../model/graph.ts";
import { tallyOf } from "../policies/tally.ts";
import { undoAdjustmentsBy } from "../runtime/adjustments.ts";
import type { Round, Seat, Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import type { Token } from "../runtime/state.ts";
import { restartRoundAt } from "../runtime/step-verdicts.ts";
import { alreadyApproved, concerns, guardsOf } from "./guards.ts";
import { endLoan } from "./holders.ts";
import { addRound } from "./open-round.ts";
import { closeSeats, countersignOf, openSeats, viewsOf } from "./seats.ts";
import { askKeptSigners, keepSigners, signAgain } from "./signers.ts";

/**
 * Starts a new round, with the same seats, at each open step whose guarded data has just changed. `own` is the task of
 * a voter who made the change: it goes along, so that their vote is the new round's first.
 */
export async function outdateRounds(run: Run, own?: Task, { isRejection = false } = {}): Promise<void> {
  noteChangesAfterApproval(run);
  const revised = run.revised.splice(0);
  for (const token of run.tokens.all()) {
    const step = token.roundId || token.hasExtras ? run.nodeOf(token) : undefined;
    const fields = step?.type === "userTask" ? changedAt(run, revised, token, step) : [];
    if (step?.type !== "userTask" || !fields.length) continue;
    if (token.roundId) await restart(run, token, step, fields, own?.tokenId === token.id ? { own, isRejection } : {});
    else if (isApproval(step)) await signAgain(run, token, fields);
  }
}

export function noteChangesAfterApproval(run: Run): void {
  for (const { step: element, verdict, calls, undone } of run.instance.state.steps) {
    const step = verdict === "accepted" && !calls && !undone ? run.model.nodes.get(element) : undefined;
    const fields = step?.type === "userTask" ? changedAt(run, run.revised, run.tokens.root, step) : [];
    if (fields.length) run.record({ type: "changed-after-approval", element, fields });
  }
}

function changedAt(run: Run, revised: Run["revised"], token: Token, step: UserTask): string[] {
  const guards = guardsOf(run, run.modelOf(token), step);
  return revised
    .filter((change) => concerns(change, token.instanceId) && guards.has(change.name))
    .map(({ name }) => name);
}

async function restart(
  run: Run,
  token: Token,
  step: UserTask,
  fields: string[],
  { own, isRejection }: { own?: Task; isRejection?: boolean },
): Promise<void> {
  const { ledger } = run;
  const old = await ledger.round(token.roundId ?? "");
  const seats = (await ledger.seatsOf(old.id)).filter(({ state }) => state !== "removed");
  const position = seats.findIndex(({ id }) => id === own?.seatId);
  if (old.state !== "open" || (position === 0 && seats.length === 1 && !token.hasExtras)) return;

  run.record({ type: "round-outdated", element: step.id, fields }, token);
  await keepSigners(run, token, seats);
  const next: Seat[] = [];
  for (const [index, seat] of seats.entries()) {
    const holder = index === position ? seat.holder : await endLoan(run, token, seat);
    next.push({
      ...seat,
      holder: next.some((each) => holder !== null && each.holder === holder) ? seat.holder : holder,
    });
  }
  if (own && position >= 0) ledger.tasks.update(own, { seatId: null });
  await closeSeats(run, token, old, "outdated");
  ledger.rounds.update(old, { state: "outdated", closedAt: run.ports.now });
  restartRoundAt(run, token);
  undoAdjustmentsBy(run, token);
  const round = await addRound(run, token, step, next);
  const seat = (await ledger.seatsOf(round.id))[position];
  if (own && seat) {
    if (step.multiInstance?.sequential && !isRejection) await checkVetoIsHeard(run, round, seat, fields);
    ledger.tasks.update(own, { roundId: round.id, seatId: seat.id });
    ledger.seats.update(seat, { state: "open" });
    await askKeptSigners(run, own, seat, { isDeciding: true });
  }
  await openSeats(run, token, round);
}

/** In order, veto seats go first. A corrector's vote is ahead of them, so it must not be enough alone. */
async function checkVetoIsHeard(run: Run, round: Round, own: Seat, fields: string[]): Promise<void> {
  const seats = await run.ledger.seatsOf(round.id);
  if (!seats.some(({ veto, position }) => veto && position < own.position)) return;
  const views = viewsOf(seats.map((seat) => (seat === own ? { ...seat, state: "approved" } : seat)));
  if (countersignOf(run.stepOf(round)).rule.decide(tallyOf(views), views).verdict === "accept")
    throw alreadyApproved(fields);
}
