import type { Actor } from "../approvals/actor.ts";
import { advance, parentOf } from "../approvals/decision.ts";
import {
  alreadySeated,
  checkNotRequester,
  hasPart,
  holderOf,
  lookUpSubstitutes,
  recusedAt,
} from "../approvals/holders.ts";
import { hasPlainPart } from "../approvals/plain-loops.ts";
import { countersignOf, endSeat, seatScope } from "../approvals/seats.ts";
import { askSigners } from "../approvals/signers.ts";
import { closeExtras, closeTask, markClosed } from "../approvals/task-states.ts";
import { recount } from "../approvals/vote.ts";
import { Refusal } from "../base/refusal.ts";
import { checkInstances } from "../elements/loop-items.ts";
import { isApproval } from "../model/graph.ts";
import { isPending } from "../runtime/ledger.ts";
import type { Round, Seat, Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { actAsHolder, checkNotDelegated, checkOffered, checkOpen } from "./holding.ts";
import { checkActive } from "./suspend.ts";

export interface Signers {
  people: string[];
  position: "parallel" | "before" | "after";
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
  if (!actor.administers) {
    await actAsHolder(run, task, actor);
    checkNotDelegated(task);
    checkOffered(run.stepOf(task), `add-${position}`);
  }
  checkOpen(run, task);
  if (task.kind !== "step")
    throw new Refusal("not-offered", "Signers can be added only to a step's own task.", { step: task.name });
  if (position === "parallel") checkDisinterested(run, task, actor);
  if (!people.length) throw new Refusal("invalid-input", "Name at least one person to add.");
  for (const person of people) {
    checkNotRequester(run, person);
    const isHolder = person === holderOf(task) || (person === actor.id && !actor.administers);
    if (isHolder || (await hasPart(run, task, person)) || (await hasPlainPart(run, task, person)))
      throw alreadySeated(person);
  }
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

/** To change the total of one's own request is to have a say in it, admin or not. */
function checkDisinterested(run: Run, at: Task | Round, actor: Actor): void {
  const step = run.stepOf(at);
  if (isApproval(step) && actor.id === recusedAt(run, step))
    throw new Refusal("recused", "You cannot change who decides your own request.");
}

const cannotRemove = (reason: "designated" | "veto" | "too-few" | "no-seat", message: string) =>
  new Refusal("cannot-remove", message, { reason });

function checkMayRemove(
  run: Run,
  actor: Actor,
  row: (Task | Seat) & { addedBy: string | null },
  at: Task | Round,
  comment: string,
): void {
  if (!actor.administers && row.addedBy !== actor.id)
    throw new Refusal("forbidden", "Only an admin, or whoever added them, can remove a signer.");
  if (!actor.administers) checkOffered(run.stepOf(at), "remove");
  checkDisinterested(run, at, actor);
  if (!isPending(row))
    throw new Refusal("task-closed", `This task is already closed (${row.state}).`, { state: row.state });
  checkActive(run);
  if (!comment.trim()) throw new Refusal("invalid-input", "Give a reason for the removal.");
}

/** Removes the seat or the added signer whose task this is. */
export async function removeSigner(run: Run, task: Task, actor: Actor, comment: string): Promise<void> {
  if (task.seatId && task.roundId && isPending(task)) return removeSeat(run, task.roundId, task.seatId, actor, comment);
  checkMayRemove(run, actor, task, task, comment);
  if (task.kind !== "signer")
    throw cannotRemove("no-seat", "This task is not a seat of a countersign, nor an added signer's.");
  run.record({ type: "signer-removed", element: task.step, person: holderOf(task), comment }, task);
  markClosed(run, task, "removed");
  await closeExtras(run, run.tokens.get(task.tokenId), "removed", ({ parentId }) => parentId === task.id);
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
  const seats = token ? (await ledger.seatsOf(roundId)).filter(({ state }) => state !== "removed") : [];
  const seat = seats.find(({ id }) => id === seatId);
  if (!token || !seat) throw new Refusal("not-found", "There is no such seat in an open round.");
  const round = await ledger.round(roundId);
  checkMayRemove(run, actor, seat, round, comment);
  if (seat.designated) throw cannotRemove("designated", "A designated seat cannot be removed. It can be transferred.");
  if (seat.veto) throw cannotRemove("veto", "A seat with a veto cannot be removed. It can be transferred.");
  if (seats.length <= countersignOf(run.stepOf(round)).rule.minimumSeats)
    throw cannotRemove("too-few", "The step would have too few seats left for its rule.");

  run.record({ type: "signer-removed", element: round.step, person: seat.holder, seat: seatId, comment }, token);
  const task = (await ledger.tasksAt(token.id)).findLast(
    (each) => each.seatId === seatId && each.state !== "taken-back",
  );
  // Its holder has voted, and it waits only for their added signers.
  if (task && !isPending(task))
    throw new Refusal("task-closed", `This task is already closed (${task.state}).`, { state: task.state });
  if (task) {
    await closeExtras(run, token, "removed", ({ parentId }) => parentId === task.id);
    await closeTask(seatScope(run, token, round, seat), task, "removed");
    await endSeat(run, token, round, seat);
  }
  // With no holder, so that the person can be given a seat again.
  ledger.seats.update(seat, { state: "removed", holder: null });
  await recount(run, token, round);
}
