import { lookUpSubstitutes } from "../approvals/holders.ts";
import { nomineesOf } from "../approvals/nominees.ts";
import { loopsOverPeople } from "../approvals/one-vote.ts";
import { type NewSeat, seatsFor } from "../approvals/open-round.ts";
import { recusedAt } from "../approvals/recusal.ts";
import { checkMayFill, isAllowed } from "../approvals/rights.ts";
import { stepsAhead } from "../approvals/steps-ahead.ts";
import { isRefusal } from "../base/refusal.ts";
import { typed, type ValueMap } from "../base/value.ts";
import { readSubmission } from "../forms/submission.ts";
import { isApproval, type UserTask } from "../model/graph.ts";
import { requireStartable, setData } from "../runtime/containers.ts";
import { namesFrom } from "../runtime/people.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import type { Token } from "../runtime/state.ts";

export interface StepPreview {
  step: UserTask;
  /** Null for a seat that would need an owner. Absent where it depends on something that is not known yet. */
  people?: (string | null)[];
  /** Whom a task that nobody holds would be offered to. */
  offeredTo?: { people: string[]; groups: string[] };
}

/** The steps that a request with this form would go through if everyone said yes. It changes `run`, which must not be written. */
export async function previewRoute(run: Run, form: ValueMap): Promise<StepPreview[]> {
  const start = requireStartable(run.model);
  const scope = new Scope(run);
  setData(scope, run.model);
  if (start.initiator) scope.set(start.initiator, typed(start.initiator, run.instance.requester));
  for (const [name, value] of readSubmission(start.form, form, () => false)) scope.set(name, value);
  run.addToken(run.tokens.root, { elementId: start.id });
  const previews: StepPreview[] = [];
  for (const { step, scout } of stepsAhead(run)) {
    previews.push({
      step,
      ...(await askedAt(run, scout, step).catch((error) => (isRefusal(error) ? {} : Promise.reject(error)))),
    });
  }
  return previews;
}

async function askedAt(run: Run, scout: Token, step: UserTask): Promise<Omit<StepPreview, "step">> {
  const seats = step.countersign ? await seatsFor(run, scout, step) : await plainSeats(run, scout, step);
  const holders = seats.map(({ holder }) => holder);
  await lookUpSubstitutes(run, holders);

  const scope = new Scope(run, scout);
  const offeredTo = {
    people: namesFrom(scope, step.candidateUsers, step),
    groups: namesFrom(scope, step.candidateGroups, step),
  };
  if (holders.every((holder) => holder === null) && offeredTo.people.length + offeredTo.groups.length)
    return { offeredTo };
  const { whenNobody } = step.settings;
  const fallback = whenNobody.kind === "ask" ? [whenNobody.person] : [];
  const isOneSayEach = Boolean(step.countersign) || loopsOverPeople(step);
  const hasOtherPart = (person: string) => isOneSayEach && holders.includes(person);
  const isSay = isApproval(step) || isOneSayEach;
  for (const [index, seat] of seats.entries()) {
    const position = { step, isSay, seat, hasOtherPart };
    for (const person of seat.holder === null ? fallback : (run.substitutes.get(seat.holder) ?? [])) {
      if (!(await isAllowed(() => checkMayFill(run, position, person, { byAdmin: false })))) continue;
      holders[index] = person;
      break;
    }
  }
  return { people: holders };
}

type Planned = Pick<NewSeat, "holder" | "firstHolder" | "designated">;

/** Whom a step with no policy asks, once a recused requester is left out. */
async function plainSeats(run: Run, scout: Token, step: UserTask): Promise<Planned[]> {
  const recused = recusedAt(run, step);
  const asksManager = recused !== null && step.settings.whenRequester === "manager";
  const instead = asksManager ? await run.ports.managerOf(recused) : null;
  const holders = (await nomineesOf(run, scout, step)).map(({ holder }) => holder);
  // Someone who is in the list already does not take the requester's place as well.
  const replacement = loopsOverPeople(step) && holders.includes(instead) ? null : instead;
  return holders.map((holder) => ({
    holder: holder !== null && holder === recused ? replacement : holder,
    firstHolder: holder,
    designated: false,
  }));
}
