import { isDeepStrictEqual } from "node:util";
import { typed } from "../base/value.ts";
import type { Tally } from "../policies/policy.ts";
import { tallyOf, withVote } from "../policies/tally.ts";
import { planLeave } from "../runtime/lifecycle.ts";
import { fireTaskListeners } from "../runtime/listeners.ts";
import { putVerdict } from "../runtime/path-verdicts.ts";
import type { Round, Seat, Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import { rejectRequest } from "../runtime/settle.ts";
import type { Token } from "../runtime/state.ts";
import { recordVerdict } from "../runtime/step-verdicts.ts";
import { noteAcceptance } from "./guards.ts";
import { closeSeats, countersignOf, endSeat, openSeats, seatScope, viewsOf } from "./seats.ts";
import { watchRejection } from "./unheeded.ts";

export interface Ballot {
  task: Task;
  round: Round;
  seat: Seat;
  vote: "approved" | "rejected";
}

/** Counts a seat's vote. `task` is the seat's own, whoever of its signers was last. */
export async function castVote(run: Run, token: Token, { task, round, seat, vote }: Ballot): Promise<void> {
  const step = run.stepOf(task);
  const scope = seatScope(run, token, round, seat);
  const evaluatePolicy = () => {
    run.ledger.seats.update(seat, { state: vote });
    return judge(run, token, round, withVote(round.tally, vote, seat));
  };
  await fireTaskListeners(scope, step, { event: "complete", task, evaluatePolicy });
  await fireTaskListeners(scope, step, { event: "delete", task });
  await endSeat(run, token, round, seat);
  // In parallel no seat waits, and looking for one would make a vote cost more as seats grow.
  if (round.state !== "open" || step.multiInstance?.sequential) await goOn(run, token, round);
}

/** After any change to a round's seats. */
export async function recount(run: Run, token: Token, round: Round): Promise<void> {
  await judge(run, token, round, tallyOf(viewsOf(await run.ledger.seatsOf(round.id))));
  await goOn(run, token, round);
}

async function goOn(run: Run, token: Token, round: Round): Promise<void> {
  if (round.state === "open") return openSeats(run, token, round);
  await closeSeats(run, token, round, "not-needed");
  if (round.state === "rejected" && countersignOf(run.stepOf(round)).rejectionEndsRequest) await rejectRequest(run);
  else planLeave(run, token);
}

/** What the policy listener does. */
async function judge(run: Run, token: Token, round: Round, tally: Tally): Promise<void> {
  const { ledger } = run;
  const step = run.stepOf(round);
  const { rule, accept, reject } = countersignOf(step);
  const standing = rule.decide(tally, rule.policy.needsSeats ? viewsOf(await ledger.seatsOf(round.id)) : []);
  ledger.rounds.update(round, { tally, standing });
  if (standing.verdict === "wait") return;

  // The running tally keeps a vote cheap, but no verdict rests on it alone.
  if (!isDeepStrictEqual(tallyOf(viewsOf(await ledger.seatsOf(round.id))), tally)) {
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
    if (!accepted && scope.isShared(outcome.variable)) putVerdict(token, decided, outcome.variable, answer);
  }
  const route = typed("nextSeqId", accepted ? accept : reject);
  scope.set("nextSeqId", route);
  putVerdict(token, decided, "nextSeqId", route);
  if (accepted) noteAcceptance(scope, step);
  else watchRejection(run, token, step, decided, countersignOf(step).rejectionEndsRequest !== undefined);
}
