// Who may do what with a task, a seat or a request. Each check throws a refusal and changes nothing, so that a command
// asks it under the lock, and a page's offers, a preview and a trial ask the very same one. `store/rights.ts` repeats
// what lists need in SQL.

import { later } from "../base/clock.ts";
import { limits } from "../base/limits.ts";
import { isRefusal, Refusal } from "../base/refusal.ts";
import type { UserTask } from "../model/graph.ts";
import type { StepAction } from "../model/step-settings.ts";
import { offers } from "../model/step-settings.ts";
import { listedIn } from "../policies/tally.ts";
import { holderOf, isPending } from "../runtime/ledger.ts";
import type { Round, Seat, Task } from "../runtime/records.ts";
import { checkActive, checkRunning, type Run } from "../runtime/run.ts";
import type { Actor } from "./actor.ts";
import { alreadySeated, hasPart, hasPlainPart, loopOverPeople } from "./one-vote.ts";
import {
  checkDisinterested,
  checkMaySteer,
  checkNotRecused,
  checkNotRequester,
  isRecusedAdmin,
  isRecusedFrom,
} from "./recusal.ts";
import { checkNotRemoved } from "./removals.ts";
import { countersignOf } from "./seats.ts";
import { isDecided, openSteps } from "./steps-ahead.ts";

/** As what an actor acts on a task. */
export type Capacity = "holder" | "candidate" | "stand-in" | "admin" | "override" | "integration";

/** The check's answer, or undefined where it refuses. */
export async function ifAllowed<Answer>(
  check: () => Answer | Promise<Answer>,
): Promise<{ answer: Answer } | undefined> {
  try {
    return { answer: await check() };
  } catch (error) {
    if (isRefusal(error)) return undefined;
    throw error;
  }
}

export const isAllowed = async (check: () => unknown) => (await ifAllowed(check)) !== undefined;

export const hasCandidates = (task: Task) => task.candidateUsers.length + task.candidateGroups.length > 0;

function isCandidate(run: Run, task: Task, { id, groups = [], groupsTenant = run.instance.tenant }: Actor): boolean {
  if (task.candidateUsers.includes(id)) return true;
  return groupsTenant === run.instance.tenant && groups.some((group) => task.candidateGroups.includes(group));
}

export function standsIn(task: Task, { standsInFor = [] }: Actor): boolean {
  return task.kind !== "resubmit" && task.delegation !== "pending" && standsInFor.some((id) => id === task.assignee);
}

/** Whether the requester made the actor the stand-in of someone else, and so would be choosing who decides. */
function isRequestersChoice({ instance: { requester } }: Run, { assignee }: Task, { standInNamers }: Actor): boolean {
  return assignee !== null && assignee !== requester && standInNamers?.[assignee] === requester;
}

const has = (task: Task, { id }: Actor) => task.assignee === id || holderOf(task) === id;

/** Whether the task names the actor in any way. If not, only an admin or an integration can act on it. */
export const isAsked = (run: Run, task: Task, actor: Actor) =>
  has(task, actor) || isCandidate(run, task, actor) || standsIn(task, actor);

/** The actor with the powers that they have over this task. A recused admin keeps only what anyone has over their own. */
function actingOn(run: Run, task: Task, actor: Actor): Actor {
  checkNotServiceAccount(task, actor);
  if (isPending(task)) checkNotRemoved(run, task, actor.id);
  if (!isRecusedAdmin(run, actor)) return actor;
  if (!isAsked(run, task, actor)) checkMaySteer(run, actor);
  return { ...actor, administers: false, mayOverride: false, operates: false };
}

/** Anyone can type a service account's id into a people field, and that must not give a program a vote of its own. */
function checkNotServiceAccount(task: Task, actor: Actor): void {
  const isNamed = task.assignee === null ? task.candidateUsers.includes(actor.id) : task.assignee === actor.id;
  if (actor.isServiceAccount && task.isApproval && isNamed)
    throw new Refusal("forbidden", "A service account cannot be an approver. An admin can give this task to a person.");
}

// Voting, claiming and giving back

export async function checkMayDecide(run: Run, task: Task, caller: Actor): Promise<Capacity> {
  const actor = actingOn(run, task, caller);
  // A candidate who can override is not stopped by someone else's claim.
  const isOffered = isCandidate(run, task, actor) && (task.assignee === null || !(actor.mayOverride || actor.operates));
  if (isOffered || has(task, actor) || standsIn(task, actor)) {
    const capacity = await checkMayHold(run, task, actor);
    checkNotDelegated(task);
    return capacity;
  }
  const isWork = actor.operates && !task.isApproval;
  if (!isWork && !actor.mayOverride) throw notYours(task);
  checkOpen(run, task);
  checkNotDelegated(task);
  checkNotResubmission(task);
  checkNotRecused(run, task, actor.id);
  if (isWork) return "integration";
  if (!run.ports.allowsOverride)
    throw new Refusal(
      "override-forbidden",
      "This process lets nobody decide for someone else. Its access settings can allow overrides.",
    );
  return "override";
}

/** Apart from `checkMayDecide`, because a page offers an override before there is a reason to check. */
export function checkReasonGiven(run: Run, capacity: Capacity, comment: string | null | undefined): void {
  if (capacity !== "override" || !run.ports.needsReason || comment?.trim()) return;
  const message =
    "This task is someone else's. An override needs a reason: give it as the comment, or as an error's message.";
  throw new Refusal("reason-missing", message, { fields: ["comment"] });
}

/** Whether the actor can do what the task's holder can. */
async function checkMayHold(run: Run, task: Task, actor: Actor): Promise<Capacity> {
  if (task.assignee !== actor.id && holderOf(task) === actor.id) checkNotDelegated(task);
  if (!standsIn(task, actor)) return checkMayClaim(run, task, actor);
  if (isRequestersChoice(run, task, actor)) throw notYours(task);
  checkOpen(run, task);
  await checkMayTake(run, task, actor.id, { byAdmin: false });
  return "stand-in";
}

export async function checkMayClaim(run: Run, task: Task, actor: Actor): Promise<"holder" | "candidate"> {
  checkNotServiceAccount(task, actor);
  if (task.assignee !== actor.id && !isCandidate(run, task, actor)) throw notYours(task);
  checkOpen(run, task);
  if (task.assignee === actor.id) return "holder";
  await checkMayClaimFor(run, task, actor.id);
  return "candidate";
}

/** The limits of a claim, whoever makes it for this person. */
export async function checkMayClaimFor(run: Run, task: Task, person: string): Promise<void> {
  checkUnclaimed(task);
  checkNotRecused(run, task, person);
  checkNotRemoved(run, task, person);
  if (await hasPart(run, task, person)) throw alreadySeated(person);
}

export function checkMayRelease(run: Run, task: Task, actor: Actor): void {
  checkNotServiceAccount(task, actor);
  if (task.assignee !== actor.id) throw notYours(task);
  checkOpen(run, task);
  checkNotDelegated(task);
  if (!hasCandidates(task))
    throw new Refusal("cannot-release", "This task was not offered to anyone else, so it cannot be released.");
}

/** The first of a task's candidates who could claim it. */
export async function firstToClaim(run: Run, task: Task): Promise<string | undefined> {
  const candidates = await run.ports.activeAmong(task.candidateUsers);
  candidates.sort((a, b) => task.candidateUsers.indexOf(a) - task.candidateUsers.indexOf(b));
  for (const group of task.candidateGroups) candidates.push(...(await run.ports.membersOf(group)));
  for (const person of candidates) if (await isAllowed(() => checkMayClaimFor(run, task, person))) return person;
  return undefined;
}

/** Whether some person could decide it. */
export async function hasOwner(run: Run, task: Task): Promise<boolean> {
  const holder = holderOf(task);
  if (holder === null) return (await firstToClaim(run, task)) !== undefined;
  return (await run.ports.activeAmong([holder])).length > 0;
}

export async function checkMayTakeBack(run: Run, task: Task, caller: Actor): Promise<void> {
  const actor = actingOn(run, task, caller);
  if ((task.actor ?? task.assignee) !== actor.id) throw notYours(task);
  if (!(await standsAlone(run, task))) {
    const message = "A vote can be taken back only while its step is open, and before added signers are asked.";
    throw new Refusal("cannot-take-back", message);
  }
  checkActive(run);
  checkOffered(run.stepOf(task), "take-back");
}

/** Whether the task is a seat's vote in an open round, with no added signer whom taking it back would get rid of. */
async function standsAlone(run: Run, task: Task): Promise<boolean> {
  const { roundId, seatId, state, tokenId } = task;
  if (!roundId || !seatId || (state !== "approved" && state !== "rejected")) return false;
  if (run.tokens.find(tokenId)?.roundId !== roundId || run.ledger.rounds.get(roundId).state !== "open") return false;
  const signers = (await run.ledger.tasksAt(tokenId)).filter(
    (each) => each.kind === "signer" && each.roundId === roundId && each.state !== "removed",
  );
  // In order, a later seat cannot be made to wait again while its signers are being asked.
  if (run.stepOf(task).multiInstance?.sequential && signers.some((each) => each.state === "open")) return false;
  return signers.every((each) => each.parentId !== task.id || (each.signs !== "after" && each.state === "approved"));
}

/** An integration may complete other people's work, but not send it back. */
export async function checkMayReturn(run: Run, task: Task, actor: Actor): Promise<Capacity> {
  const capacity = await checkMayDecide(run, task, { ...actor, operates: false });
  checkOffered(run.stepOf(task), "return");
  return capacity;
}

// Moving a task

export async function checkMayTransfer(run: Run, task: Task, caller: Actor): Promise<Capacity> {
  const actor = actingOn(run, task, caller);
  if (actor.administers) {
    checkOpen(run, task);
    checkNotResubmission(task);
    return "admin";
  }
  const capacity = await checkMayHold(run, task, actor);
  checkNotDelegated(task);
  checkNotResubmission(task);
  checkOffered(run.stepOf(task), "transfer");
  return capacity;
}

/** A delegate can ask for help in turn. */
export async function checkMayAskForHelp(
  run: Run,
  task: Task,
  caller: Actor,
  action: "delegate" | "subtask",
): Promise<Capacity> {
  const capacity = await checkMayHold(run, task, actingOn(run, task, caller));
  if (action === "delegate") checkNotResubmission(task);
  checkOffered(run.stepOf(task), action);
  return capacity;
}

/** Its delegate gives it back, or its holder or an admin calls it back. */
export function checkMayResolve(run: Run, task: Task, caller: Actor): void {
  const actor = actingOn(run, task, caller);
  if (!has(task, actor) && !actor.administers) throw notYours(task);
  checkDelegated(run, task);
}

/** For an integration that says who has a task. Choosing who votes is as good as voting, so it needs that right. */
export function checkMayArrange(task: Task, actor: Actor): void {
  checkNotResubmission(task);
  if (task.isApproval && !actor.mayOverride)
    throw new Refusal("forbidden", `"${task.name}" is an approval. Changing who decides it needs the override right.`);
}

/** The same, except that candidates may claim for themselves. */
export function checkMayAssign(run: Run, task: Task, actor: Actor, to: string | null): void {
  if (to === actor.id && task.assignee === null && isCandidate(run, task, actor)) checkNotServiceAccount(task, actor);
  else checkMayArrange(task, actor);
}

/** A seat or a task as far as it limits who can have it. The route's preview describes those that do not exist yet. */
export interface Position {
  step: UserTask;
  /** Whether it gives its holder a say in the request, and is not only work. */
  isSay: boolean;
  seat?: Pick<Seat, "designated" | "firstHolder">;
  hasOtherPart(person: string): boolean | Promise<boolean>;
}

/** The limits on every way of handing a task to someone: a transfer, a stand-in, a handover or a step's rule. */
export async function checkMayTake(run: Run, task: Task, person: string, by: { byAdmin: boolean }): Promise<void> {
  checkNotResubmission(task);
  checkNotRemoved(run, task, person);
  // Where the model reads no yes or no, an admin or an integration may know that a loop over people is only work.
  const countsLoop = task.isApproval || (!by.byAdmin && loopOverPeople(run, task) !== undefined);
  const position: Position = {
    step: run.stepOf(task),
    isSay: countsLoop || task.kind === "signer" || isRecusedFrom(run, task, person),
    seat: task.seatId ? run.ledger.seats.get(task.seatId) : undefined,
    async hasOtherPart() {
      if (person === holderOf(task)) return false;
      return (await hasPart(run, task, person)) || (countsLoop && (await hasPlainPart(run, task, person)));
    },
  };
  await checkMayFill(run, position, person, by);
}

/** Without an admin's say, a designated seat goes only to a deputy that the step lists. */
export async function checkMayFill(run: Run, position: Position, person: string, { byAdmin }: { byAdmin: boolean }) {
  const { step, isSay, seat } = position;
  if (isSay) checkNotRequester(run, person);
  if (await position.hasOtherPart(person)) throw alreadySeated(person);
  if (byAdmin || !seat?.designated || seat.firstHolder === person) return;
  if (step.settings.deputies.some((each) => each.person === seat.firstHolder && each.deputy === person)) return;
  const message = `This seat is designated, and ${person} is not listed as its deputy. An admin can move it.`;
  throw new Refusal("not-a-deputy", message, { person });
}

// Adding and removing signers

export const signerPositions = ["parallel", "before", "after"] as const;
export type SignerPosition = (typeof signerPositions)[number];

export async function checkMayAdd(run: Run, task: Task, caller: Actor, position: SignerPosition): Promise<Capacity> {
  const actor = actingOn(run, task, caller);
  const step = run.stepOf(task);
  const capacity = actor.administers ? "admin" : await checkMayHold(run, task, actor);
  if (capacity !== "admin") {
    checkNotDelegated(task);
    checkOffered(step, `add-${position}`);
  }
  checkOpen(run, task);
  if (task.kind !== "step")
    throw new Refusal("not-offered", "Signers can be added only to a step's own task.", { step: task.name });
  if (position === "parallel") checkDisinterested(run, step, actor);
  return capacity;
}

/** `adder` is absent for an admin, who may add themselves. */
export async function checkMayBeAdded(run: Run, task: Task, person: string, adder?: string): Promise<void> {
  checkNotRequester(run, person);
  checkNotRemoved(run, task, person);
  const isHolder = person === holderOf(task) || person === adder;
  if (isHolder || (await hasPart(run, task, person)) || (await hasPlainPart(run, task, person)))
    throw alreadySeated(person);
}

/** For a task that is no seat's. */
export function checkMayRemoveSigner(run: Run, task: Task, caller: Actor): void {
  checkMayRemove(run, run.stepOf(task), task, actingOn(run, task, caller));
  if (task.kind !== "signer")
    throw cannotRemove("no-seat", "This task is not a seat of a countersign, nor an added signer's.");
}

/** `task` is the seat's latest. A seat that waits for its turn has none. */
export function checkMayRemoveSeat(run: Run, round: Round, seat: Seat, task: Task | undefined, actor: Actor): void {
  const step = run.stepOf(round);
  checkMaySteer(run, actor);
  const token = run.tokens.all().find(({ roundId }) => roundId === round.id);
  if (token) checkNotRemoved(run, { tokenId: token.id }, actor.id);
  checkMayRemove(run, step, seat, actor);
  if (seat.designated) throw cannotRemove("designated", "A designated seat cannot be removed. It can be transferred.");
  if (seat.veto) throw cannotRemove("veto", "A seat with a veto cannot be removed. It can be transferred.");
  const { rule } = countersignOf(step);
  if ((rule.share ? listedIn(round.tally) : round.tally).seats <= rule.minimumSeats)
    throw cannotRemove("too-few", "The step would have too few seats left for its rule.");
  // Its holder has voted, and it waits only for their added signers.
  if (task && task.state !== "taken-back" && !isPending(task)) throw alreadyClosed(task);
}

function checkMayRemove(run: Run, step: UserTask, row: Task | Seat, actor: Actor): void {
  if (!actor.administers) {
    if (row.addedBy !== actor.id)
      throw new Refusal("forbidden", "Only an admin, or whoever added them, can remove a signer.");
    checkOffered(step, "remove");
  }
  checkDisinterested(run, step, actor);
  if (!isPending(row)) throw alreadyClosed(row);
  checkActive(run);
}

// The request as a whole

export async function checkMayWithdraw(run: Run, actor: Actor): Promise<void> {
  const check = () => {
    checkRequester(run, actor, "withdraw");
    if (isDecided(run))
      throw new Refusal("already-decided", "This request is already decided, so it cannot be withdrawn.");
  };
  // A member whose request is held up asks an admin, and an admin may have nobody to ask. Giving it up approves nothing.
  if (!isRecusedAdmin(run, actor) || (await isAllowed(check)) || !(await isHeldUp(run))) return check();
  checkRunning(run);
  checkActive(run);
}

/** Some of its work has no attempts left, or one of its tasks needs an owner. */
async function isHeldUp(run: Run): Promise<boolean> {
  if (await run.ports.hasIncident()) return true;
  for (const task of await run.ledger.openTasks())
    if (task.state === "open" && task.kind !== "subtask" && !(await hasOwner(run, task))) return true;
  return false;
}

/** Returns whom the request waits for, apart from its requester. */
export async function checkMayRemind(run: Run, actor: Actor): Promise<{ people: string[]; groups: string[] }> {
  checkRequester(run, actor, "remind");
  const tasks = (await run.ledger.openTasks()).filter(({ state }) => state === "open");
  const people = new Set(tasks.flatMap(({ assignee, candidateUsers }) => assignee ?? candidateUsers));
  const groups = new Set(tasks.flatMap(({ assignee, candidateGroups }) => (assignee ? [] : candidateGroups)));
  people.delete(actor.id);
  if (!people.size && !groups.size) throw new Refusal("not-waiting", "This request is not waiting for anyone else.");
  const { remindedAt } = run.instance.state;
  const next = remindedAt && later(new Date(remindedAt), limits.remindEveryMs);
  if (next && next > run.ports.now) {
    const minutes = Math.ceil((+next - +run.ports.now) / 60_000);
    throw new Refusal("too-soon", `You can send the next reminder at ${next.toISOString()}.`, { minutes });
  }
  return { people: [...people], groups: [...groups] };
}

/** A copy or a mention lets someone read the request, which any open step can forbid. */
export function checkMayCopy(run: Run): void {
  for (const step of openSteps(run)) checkOffered(step, "copy");
}

function checkRequester(run: Run, actor: Actor, action: "withdraw" | "remind"): void {
  if (actor.id !== run.instance.requester) throw new Refusal("forbidden", "Only the requester can do this.");
  checkRunning(run);
  checkActive(run);
  for (const step of openSteps(run)) checkOffered(step, action);
}

// What the checks share

export function checkOpen(run: Run, task: Task): void {
  if (task.state === "waiting") throw new Refusal("task-waiting", "This task waits for others to sign first.");
  if (task.state !== "open") throw alreadyClosed(task);
  checkActive(run);
}

export function checkUnclaimed({ assignee: person }: Task): void {
  if (person !== null) throw new Refusal("task-claimed", `${person} has already claimed this task.`, { person });
}

export function checkDelegated(run: Run, task: Task): void {
  checkOpen(run, task);
  if (task.delegation !== "pending") throw new Refusal("not-delegated", "This task is not delegated.");
}

function checkNotDelegated({ delegation, assignee: person }: Task): void {
  if (delegation !== "pending") return;
  const message = `This task is delegated to ${person}, who can only look at it and resolve it.`;
  throw new Refusal("task-delegated", message, { person });
}

function checkNotResubmission({ kind }: Task): void {
  if (kind === "resubmit") throw new Refusal("forbidden", "Only the requester can resubmit a request.");
}

function checkOffered(step: UserTask, action: StepAction): void {
  if (offers(step, action)) return;
  const name = step.name ?? step.id;
  const message = `The step "${name}" does not offer this action (${action}).`;
  throw new Refusal("not-offered", message, { step: name, action });
}

export const notYours = ({ name }: Task) =>
  new Refusal("not-your-task", `The task "${name}" is someone else's.`, { task: name });

const alreadyClosed = ({ state }: Task | Seat) =>
  new Refusal("task-closed", `This task is already closed (${state}).`, { state });

const cannotRemove = (reason: "designated" | "veto" | "too-few" | "no-seat", message: string) =>
  new Refusal("cannot-remove", message, { reason });
