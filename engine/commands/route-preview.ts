import type { Actor } from "../approvals/actor.ts";
import { lookUpSubstitutes } from "../approvals/holders.ts";
import { nomineesOf } from "../approvals/nominees.ts";
import { loopsOverPeople } from "../approvals/one-vote.ts";
import { type NewSeat, seatsFor } from "../approvals/open-round.ts";
import { recusedAt } from "../approvals/recusal.ts";
import { checkMayDecide, checkMayFill, isAllowed, notYours } from "../approvals/rights.ts";
import { nodesAhead } from "../approvals/route-ahead.ts";
import { successorAt } from "../approvals/successors.ts";
import { candidatesAt } from "../approvals/user-task.ts";
import { isRefusal } from "../base/refusal.ts";
import { typed, type ValueMap } from "../base/value.ts";
import { calleeOf } from "../elements/call-activity.ts";
import { checkForm } from "../forms/check.ts";
import type { Field } from "../forms/field.ts";
import { sourcesOf } from "../forms/formulas.ts";
import { readSubmission } from "../forms/submission.ts";
import { chosenFieldOf } from "../model/chosen-approvers.ts";
import { type CallActivity, isApproval, type UserTask } from "../model/graph.ts";
import { requireStartable, setData } from "../runtime/containers.ts";
import { namesFrom } from "../runtime/people.ts";
import type { Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import type { Token } from "../runtime/state.ts";

export interface StepPreview {
  /** A call stands for the steps of the process that it calls. */
  step: UserTask | CallActivity;
  /** False where it depends on a value that is not known yet whether the request comes this way. */
  isCertain: boolean;
  /** Null for a seat that would need an owner. Absent where it depends on something that is not known yet. */
  people?: (string | null)[];
  /** Whom a task that nobody holds would be offered to. */
  offeredTo?: { people: string[]; groups: string[] };
  /** The seats that go to someone else, because their holders are absent. */
  passedOn?: { from: string; to: string }[];
  /** Whether a stand-in could use the seat of one of `people`. */
  mayStandIn?(holder: string, standIn: string): Promise<boolean>;
}

export interface Previewing {
  form: ValueMap;
  /** The form is still being filled in, so a field with a problem counts as not known yet. */
  isUnfinished?: boolean;
}

/** The steps that a request with this form would go through if everyone said yes. It changes `run`, which must not be written. */
export function previewRoute(run: Run, previewing: Previewing): Promise<StepPreview[]> {
  const start = requireStartable(run.model);
  const scope = new Scope(run);
  setData(scope, run.model);
  if (start.initiator) scope.set(start.initiator, typed(start.initiator, run.instance.requester));
  run.addToken(run.tokens.root, { elementId: start.id });
  return previewFrom(scope, start.form, previewing);
}

/** The same for a request that was returned to its requester, in the version that it began in. */
export async function previewResubmission(run: Run, task: Task, actor: Actor, previewing: Previewing) {
  await checkMayDecide(run, task, actor);
  if (task.kind !== "resubmit") throw notYours(task);
  const resubmission = run.stepOf(task);
  const steps = await previewFrom(new Scope(run), resubmission.form, previewing);
  return steps.filter(({ step }) => step !== resubmission);
}

async function previewFrom(scope: Scope, fields: Field[], { form, isUnfinished }: Previewing): Promise<StepPreview[]> {
  const { run } = scope;
  const get = (name: string) => scope.get(name)?.value ?? null;
  const has = (name: string) => !fields.some((field) => field.name === name && field.editable) && get(name) !== null;
  if (!isUnfinished) readSubmission(fields, form, has, get);
  const { values, problems } = checkForm(fields, form, { has, get });
  const unknown = new Set(problems.map(({ field }) => field.split(".")[0]));
  for (const field of fields) if (sourcesOf(field).some((name) => unknown.has(name))) unknown.add(field.name);
  for (const [name, value] of values) {
    if (unknown.has(name)) scope.delete(name);
    else scope.set(name, typed(name, value));
  }

  const previews: StepPreview[] = [];
  for (const { node: step, scout, isCertain } of nodesAhead(run)) {
    if (step.type === "callActivity" && (await asksPeople(new Scope(run, scout), step)))
      previews.push({ step, isCertain });
    if (step.type !== "userTask") continue;
    const isUnchosen = step.countersign?.approvers?.some(
      (source) =>
        (source.kind === "field" && unknown.has(source.id)) ||
        (source.kind === "chosen" && unknown.has(chosenFieldOf(step))),
    );
    previews.push({ step, isCertain, ...(isUnchosen ? {} : await askedAt(run, scout, step).catch(notKnownYet)) });
  }
  return previews;
}

const notKnownYet = (error: unknown) => (isRefusal(error) ? undefined : Promise.reject(error));

/** It may, if nobody can say yet which process it is. */
async function asksPeople(scope: Scope, call: CallActivity): Promise<boolean> {
  const callee = await calleeOf(scope, call).catch(notKnownYet);
  const nodes = callee && (await scope.run.ports.modelOf(callee.definitionId)).nodes;
  return !nodes || [...nodes.values()].some(({ type }) => type === "userTask" || type === "callActivity");
}

async function askedAt(run: Run, scout: Token, step: UserTask): Promise<Omit<StepPreview, "step" | "isCertain">> {
  const seats = step.countersign ? await seatsFor(run, scout, step) : await plainSeats(run, scout, step);
  const holders = seats.map(({ holder }) => holder);
  const scope = new Scope(run, scout);
  const offeredTo = {
    people: candidatesAt(scope, step),
    groups: namesFrom(scope, step.candidateGroups, step),
  };
  if (holders.every((holder) => holder === null) && offeredTo.people.length + offeredTo.groups.length)
    return { offeredTo };
  const { whenNobody } = step.settings;
  const successorOf = (person: string) => successorAt(run, { ...scope.instance, step: step.id }, person);
  const fallback = whenNobody.kind === "ask" ? [successorOf(whenNobody.person)] : [];
  const isOneSayEach = Boolean(step.countersign) || loopsOverPeople(step);
  const hasOtherPart = (person: string) => isOneSayEach && holders.includes(person);
  const isSay = isApproval(step) || isOneSayEach;
  const mayFill = (seat: Planned | undefined, person: string, byAdmin = false) =>
    isAllowed(() => checkMayFill(run, { step, isSay, seat, hasOtherPart }, person, { byAdmin }));
  for (const [index, seat] of seats.entries()) {
    const successor = seat.holder && successorOf(seat.holder);
    if (!successor || successor === seat.holder || !(await mayFill(seat, successor, true))) continue;
    seat.holder = successor;
    holders[index] = successor;
  }
  await lookUpSubstitutes(run, holders);
  const passedOn = [];
  for (const [index, seat] of seats.entries()) {
    for (const person of seat.holder === null ? fallback : (run.substitutes.get(seat.holder) ?? [])) {
      if (!(await mayFill(seat, person))) continue;
      holders[index] = person;
      if (seat.holder !== null) passedOn.push({ from: seat.holder, to: person });
      break;
    }
  }
  return {
    people: holders,
    passedOn,
    mayStandIn: (holder, standIn) => mayFill(seats[holders.indexOf(holder)], standIn),
  };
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
