import { checkInstances } from "../elements/loop-items.ts";
import type { UserTask } from "../model/graph.ts";
import { replace } from "../runtime/carried.ts";
import type { Seat } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import type { Token } from "../runtime/state.ts";
import { roundAt } from "../runtime/steps.ts";
import { encode } from "../variables/stored.ts";
import { nomineesOf } from "./nominees.ts";
import { seat } from "./seating.ts";
import { countersignOf, openSeat, viewOf } from "./seats.ts";
import { tallyOf } from "./tally.ts";

/** Enters a step that has a policy. However many seats it has, it is one token, a round with a tally, and seat rows. */
export async function openRound(run: Run, token: Token, step: UserTask): Promise<void> {
  const { ledger, ports } = run;
  const { rule, policy } = countersignOf(step);
  const { recused } = run.instance;
  const number = roundAt(run, token).round;
  replace(token, "nextSeqId");
  const places = seat(rule, await nomineesOf(run, token, step), recused);
  checkInstances(step, places.length);

  const roundId = ports.newId();
  const seats = places.map(({ holder, designated, nominee }, position): Seat => {
    const isRecused = holder !== null && holder === recused;
    const element = nominee?.item && !isRecused ? encode(nominee.item) : null;
    const id = ports.newId();
    return {
      id,
      roundId,
      position,
      holder: isRecused ? null : holder,
      firstHolder: holder,
      designated,
      element,
      state: "waiting",
    };
  });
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
  for (const each of seats) {
    ledger.seats.add(each);
    ledger.admit("person", each.holder);
  }
  run.record(
    {
      type: "round-opened",
      element: step.id,
      round: number,
      policy,
      settings: rule.settings,
      seats: seats.map(({ id, holder, designated }) => ({ seat: id, holder, designated })),
    },
    token,
  );
  for (const each of step.multiInstance?.sequential ? seats.slice(0, 1) : seats)
    await openSeat(run, token, round, each);
}
