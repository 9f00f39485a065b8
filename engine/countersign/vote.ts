import { isDeepStrictEqual } from "node:util";
import { cancelChildren } from "../runtime/cancel.ts";
import { carry } from "../runtime/carried.ts";
import { planLeave } from "../runtime/lifecycle.ts";
import { fireTaskListeners } from "../runtime/listeners.ts";
import type { Round, Seat, Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import { endRequest } from "../runtime/settle.ts";
import type { Token } from "../runtime/state.ts";
import { recordVerdict } from "../runtime/steps.ts";
import { typed } from "../variables/value.ts";
import { closeSeats, countersignOf, endSeat, openSeat, seatScope, viewOf } from "./seats.ts";
import { tallyOf, withVote } from "./tally.ts";

export interface Ballot {
  task: Task;
  round: Round;
  seat: Seat;
  vote: "approved" | "rejected";
}

export async function castVote(run: Run, token: Token, ballot: Ballot): Promise<void> {
  const { task, round, seat } = ballot;
  const step = run.stepOf(task);
  const scope = seatScope(run, token, round, seat);
  await fireTaskListeners(scope, step, { event: "complete", task, evaluatePolicy: () => count(run, token, ballot) });
  await fireTaskListeners(scope, step, { event: "delete", task });
  await endSeat(run, token, round, seat);

  if (round.state === "open") {
    const next =
      step.multiInstance?.sequential && (await run.ledger.seatWith(round.id, { position: seat.position + 1 }));
    if (next) await openSeat(run, token, round, next);
    return;
  }
  await closeSeats(run, token, round, "not-needed");
  if (round.state === "rejected" && countersignOf(step).rejectionEndsRequest) {
    await cancelChildren(run, run.tokens.root, "not-needed");
    await endRequest(run, "rejected");
  } else planLeave(run, token);
}

/** What the policy listener does. */
async function count(run: Run, token: Token, { round, seat, vote }: Ballot): Promise<void> {
  const { ledger } = run;
  const step = run.stepOf(round);
  const { rule, accept, reject } = countersignOf(step);
  ledger.seats.update(seat, { state: vote });
  const tally = withVote(round.tally, vote, seat);
  const standing = rule.decide(tally, rule.policy.needsSeats ? (await ledger.seatsOf(round.id)).map(viewOf) : []);
  ledger.rounds.update(round, { tally, standing });
  if (standing.verdict === "wait") return;

  // The running tally keeps a vote cheap, but no verdict rests on it alone.
  if (!isDeepStrictEqual(tallyOf((await ledger.seatsOf(round.id)).map(viewOf)), tally)) {
    throw new Error(`The tally of round ${round.id} differs from a recount of its seats.`);
  }
  const accepted = standing.verdict === "accept";
  const verdict = accepted ? "accepted" : "rejected";
  ledger.rounds.update(round, { state: verdict, closedAt: run.ports.now });
  const decided = recordVerdict(run, token, verdict);
  run.record({ type: "round-decided", element: step.id, round: round.number, verdict, tally }, token);

  const scope = new Scope(run, token);
  const { outcome } = step;
  if (outcome) {
    const answer = typed(outcome.variable, accepted ? outcome.approved : outcome.rejected);
    scope.set(outcome.variable, answer);
    if (!accepted && scope.isShared(outcome.variable)) carry(token, decided, outcome.variable, answer);
  }
  const route = typed("nextSeqId", accepted ? accept : reject);
  scope.set("nextSeqId", route);
  carry(token, decided, "nextSeqId", route);
}
