import { encode } from "../base/stored-value.ts";
import { checkInstances } from "../elements/loop-items.ts";
import type { UserTask } from "../model/graph.ts";
import { seat } from "../policies/seating.ts";
import { tallyOf } from "../policies/tally.ts";
import type { Behaviour } from "../runtime/behaviour.ts";
import { putNoVerdict, supersedeVerdicts } from "../runtime/path-verdicts.ts";
import type { Round, Seat } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import type { Token } from "../runtime/state.ts";
import { roundAt } from "../runtime/step-verdicts.ts";
import { lookUpSubstitutes } from "./holders.ts";
import { nomineesOf } from "./nominees.ts";
import { recusedAt } from "./recusal.ts";
import { enterRound, removedAt } from "./removals.ts";
import { closeSeats, countersignOf, openSeats, viewOf } from "./seats.ts";

export type NewSeat = Omit<Seat, "id" | "roundId" | "position" | "state">;

/** A step with a policy. However many seats it has, it is one token, a round with a tally, and seat rows. */
export const countersignStep: Behaviour<UserTask> = {
  enter: openRound,
  async cancel(run, token, closure) {
    if (!token.roundId) return;
    const round = await run.ledger.round(token.roundId);
    await closeSeats(run, token, round, closure);
    if (round.state !== "open") return;
    run.ledger.rounds.update(round, { state: "cancelled", closedAt: run.ports.now });
    if (closure === "cancelled") putNoVerdict(token, round);
  },
};

async function openRound(run: Run, token: Token, step: UserTask): Promise<void> {
  supersedeVerdicts(token, "nextSeqId");
  enterRound(run, token);
  const seats = await seatsFor(run, token, step);
  const kept = step.settings.keepsVotes ? await seatsAddedBefore(run, token) : [];
  const added = kept.filter(({ holder }) => holder === null || !seats.some((seat) => seat.holder === holder));
  await openSeats(run, token, await addRound(run, token, step, [...seats, ...added]));
}

/** Where approvals outlive a return so do added seats, or the others' old votes would pass the step without them. */
async function seatsAddedBefore(run: Run, token: Token): Promise<NewSeat[]> {
  const { follows } = roundAt(run, token);
  const tasks = follows ? await run.ledger.tasksAt(follows) : [];
  const roundId = tasks.findLast((task) => task.roundId !== null)?.roundId;
  const seats = roundId ? await run.ledger.seatsOf(roundId) : [];
  return seats.filter(({ addedBy, state }) => addedBy !== null && state !== "removed");
}

/** Who would be seated if the step were entered now. */
export async function seatsFor(run: Run, token: Token, step: UserTask): Promise<NewSeat[]> {
  const { rule } = countersignOf(step);
  const { whenNobody, whenRequester } = step.settings;
  const recused = recusedAt(run, step);
  const nominees = await nomineesOf(run, token, step);
  const own = whenRequester === "manager" && recused !== null && !rule.designated.includes(recused);
  if (own && nominees.some(({ holder }) => holder === recused)) {
    const manager = await run.ports.managerOf(recused);
    for (const nominee of nominees)
      if (nominee.holder === recused) Object.assign(nominee, { holder: manager, item: undefined });
  }
  // With others to ask, skipping a vacancy takes it out of the total. It never counts as their yes.
  const isAsked = ({ holder, item }: (typeof nominees)[number]) => holder !== null || item !== undefined;
  const removed = removedAt(run, { tokenId: token.id });
  // A seat that could not be removed stays, and `confirmHolder` leaves it vacant.
  const keepsSeat = ({ holder }: (typeof nominees)[number]) =>
    holder === null || !removed.includes(holder) || rule.powersOf(holder).veto || rule.designated.includes(holder);
  const skipsVacancies = whenNobody.kind === "skip";
  const listed = nominees.filter((nominee) => keepsSeat(nominee) && (!skipsVacancies || isAsked(nominee)));
  const places = seat(rule, listed, {
    recused,
    inOrder: step.multiInstance?.sequential,
    skipsVacancies: skipsVacancies && !removed.length,
  });
  checkInstances(step, places.length);
  return places.map(({ holder, nominee, ...powers }) => {
    const isRecused = holder !== null && holder === recused;
    const item = nominee?.item && !isRecused ? encode(nominee.item) : null;
    const element = item?.type === "String" && item.text === holder && !item.declared ? true : item;
    return { holder: isRecused ? null : holder, firstHolder: holder, element, addedBy: null, ...powers };
  });
}

/** Adds a round whose seats all wait. `openSeats` then asks their holders. */
export async function addRound(run: Run, token: Token, step: UserTask, made: NewSeat[]): Promise<Round> {
  const { ledger, ports } = run;
  const { rule, policy } = countersignOf(step);
  const number = roundAt(run, token).round;
  const roundId = ports.newId();
  const seats = made.map(({ holder, firstHolder, designated, weight, veto, addedBy, element }, position) =>
    ledger.seats.add({
      id: ports.newId(),
      roundId,
      position,
      holder,
      firstHolder,
      designated,
      weight,
      veto,
      addedBy,
      element,
      state: "waiting",
    }),
  );
  const views = seats.map(viewOf);
  const tally = tallyOf(views);
  const round = ledger.addRound({
    id: roundId,
    definitionId: token.instanceId ? run.placeOf(token).definitionId : null,
    step: step.id,
    number,
    policy,
    settings: rule.settings,
    tally,
    standing: rule.decide(tally, views),
    state: "open",
    openedAt: ports.now,
    closedAt: null,
  });
  token.roundId = roundId;
  for (const { holder } of seats) ledger.admit("person", holder);
  const listed = seats.map(({ id, holder, designated, weight, veto }) => ({
    seat: id,
    holder,
    designated,
    weight: weight === 1 ? undefined : weight,
    veto: veto || undefined,
  }));
  const hearEveryone = rule.counting.hearEveryone || undefined;
  run.record(
    {
      type: "round-opened",
      element: step.id,
      round: number,
      policy,
      settings: rule.settings,
      seats: listed,
      hearEveryone,
    },
    token,
  );
  await lookUpSubstitutes(
    run,
    seats.map(({ holder }) => holder),
  );
  return round;
}
