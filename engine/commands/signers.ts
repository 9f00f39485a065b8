import type { Actor } from "../approvals/actor.ts";
import { advance, parentOf } from "../approvals/decision.ts";
import { actAs, lookUpSubstitutes } from "../approvals/holders.ts";
import { isRemoved, noteRemoval } from "../approvals/removals.ts";
import type { SignerPosition } from "../approvals/rights.ts";
import { checkMayAdd, checkMayBeAdded, checkMayRemoveSeat, checkMayRemoveSigner } from "../approvals/rights.ts";
import { countersignOf, endSeat, seatScope } from "../approvals/seats.ts";
import { askSigners } from "../approvals/signers.ts";
import { closeExtras, closeTask, markClosed } from "../approvals/task-states.ts";
import { recount } from "../approvals/vote.ts";
import { Refusal } from "../base/refusal.ts";
import { checkInstances } from "../elements/loop-items.ts";
import { holderOf, isPending } from "../runtime/ledger.ts";
import type { Round, Seat, Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import type { Token } from "../runtime/state.ts";
import { giveBack } from "./delegate.ts";

export interface Signers {
  people: string[];
  position: SignerPosition;
  comment?: string;
}

/** In parallel, a step with a policy gets new seats. Otherwise they sign this one task with its holder. */
export async function addSigners(
  run: Run,
  task: Task,
  actor: Actor,
  { position, comment, ...signers }: Signers,
): Promise<void> {
  const people = [...new Set(signers.people)];
  const capacity = await checkMayAdd(run, task, actor, position);
  await actAs(run, task, actor, capacity);
  if (!people.length) throw new Refusal("invalid-input", "Name at least one person to add.");
  for (const person of people) await checkMayBeAdded(run, task, person, capacity === "admin" ? undefined : actor.id);
  const holder = holderOf(task);
  const round = task.roundId && position === "parallel" ? run.ledger.rounds.get(task.roundId) : undefined;
  const made = round && (await addSeats(run, task, round, people));
  const seats = made?.map(({ id, veto }) => ({ seat: id, veto: veto || undefined }));
  const added = { element: task.step, task: task.id, position, people, seats, comment };
  run.record({ type: "signers-added", ...added, for: holder === actor.id ? null : holder }, task);
  if (round) return recount(run, run.tokens.get(task.tokenId), round);
  await askSigners(
    run,
    task,
    people.map((assignee) => ({ assignee, signs: position, addedBy: actor.id })),
  );
  await advance(run, task);
}

async function addSeats(run: Run, task: Task, round: Round, people: string[]): Promise<Seat[]> {
  const { ledger, ports } = run;
  const step = run.stepOf(task);
  const { length } = await ledger.seatsOf(round.id);
  checkInstances(step, length + people.length);
  await lookUpSubstitutes(run, people);
  return people.map((holder, index) => {
    const { veto } = countersignOf(step).rule.powersOf(holder);
    const place = { id: ports.newId(), roundId: round.id, position: length + index, state: "waiting" } as const;
    ledger.admit("person", holder);
    return ledger.seats.add({
      ...place,
      holder,
      firstHolder: holder,
      designated: false,
      weight: 1,
      veto,
      element: null,
      addedBy: ports.actor,
    });
  });
}

/** Removes the seat or the added signer whose task this is. */
export async function removeSigner(run: Run, task: Task, actor: Actor, comment: string): Promise<void> {
  if (task.seatId && task.roundId && isPending(task)) return removeSeat(run, task.roundId, task.seatId, actor, comment);
  checkMayRemoveSigner(run, task, actor);
  requireReason(comment);
  run.record({ type: "signer-removed", element: task.step, person: holderOf(task), comment }, task);
  markClosed(run, task, "removed");
  await closeExtras(run, run.tokens.get(task.tokenId), "removed", ({ parentId }) => parentId === task.id);
  await shutOut(run, run.tokens.get(task.tokenId), holderOf(task), actor);
  await advance(run, await parentOf(run, task));
}

/** A seat that waits for its turn has no task yet. */
export async function removeSeat(
  run: Run,
  roundId: string,
  seatId: string,
  actor: Actor,
  comment: string,
): Promise<void> {
  const { ledger } = run;
  const token = run.tokens.all().find((each) => each.roundId === roundId);
  const seat = token && (await ledger.seatsOf(roundId)).find(({ id, state }) => id === seatId && state !== "removed");
  if (!token || !seat) throw new Refusal("not-found", "There is no such seat in an open round.");
  const round = await ledger.round(roundId);
  const task = (await ledger.tasksAt(token.id)).findLast(
    (each) => each.seatId === seatId && each.state !== "taken-back",
  );
  checkMayRemoveSeat(run, round, seat, task, actor);
  requireReason(comment);
  run.record({ type: "signer-removed", element: round.step, person: seat.holder, seat: seatId, comment }, token);
  if (task) {
    await closeExtras(run, token, "removed", ({ parentId }) => parentId === task.id);
    await closeTask(seatScope(run, token, round, seat), task, "removed");
    await endSeat(run, token, round, seat);
  }
  await shutOut(run, token, seat.holder, actor);
  // With no holder, so that someone whose addition was only undone can be given a seat again.
  ledger.seats.update(seat, { state: "removed", holder: null });
  await recount(run, token, round);
}

/** An admin's removal also ends the help that the person was asked for. Anyone else only undoes their own addition. */
async function shutOut(run: Run, token: Token, person: string | null, actor: Actor): Promise<void> {
  if (person === null || !actor.administers) return;
  noteRemoval(run, token, person);
  for (const task of await run.ledger.openTasks()) {
    if (task.assignee !== person || !isRemoved(run, task, person)) continue;
    if (task.kind === "subtask") markClosed(run, task, "removed");
    else if (task.delegation === "pending") await giveBack(run, task);
  }
}

function requireReason(comment: string): void {
  if (!comment.trim()) throw new Refusal("invalid-input", "Give a reason for the removal.");
}
