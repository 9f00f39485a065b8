import { holderOf } from "../runtime/ledger.ts";
import { fireTaskListeners } from "../runtime/listeners.ts";
import type { Automatic, Seat, Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import type { Scope } from "../runtime/scope.ts";
import type { Token } from "../runtime/state.ts";
import type { Actor } from "./actor.ts";
import { alreadySeated, hasPart, loopOverPeople } from "./one-vote.ts";
import { isRecusedFrom, recusedAt } from "./recusal.ts";
import { isRemoved } from "./removals.ts";
import type { Capacity } from "./rights.ts";
import { checkMayTake, isAllowed, notYours } from "./rights.ts";
import { successorAt } from "./successors.ts";
import { scopeOf } from "./task-states.ts";

// How a task changes hands. Every route goes through `changeTask`, so `confirmHolder` has the last word on all of them.

interface Move {
  type: "task-claimed" | "task-released" | "task-transferred";
  to: string | null;
  comment?: string;
  by?: Automatic | "stand-in";
}

/** The seat moves whole, with its designation, weight and veto. */
export async function move(run: Run, task: Task, { type, to, comment, by }: Move): Promise<void> {
  const from = holderOf(task);
  if (to !== null && to !== from && (await hasPart(run, task, to))) throw alreadySeated(to);
  const heldFor = by ? (task.heldFor ?? from) : null;
  await editWithListeners(run, task, { assignee: to, owner: null, delegation: null, heldFor });
  run.record({ type, element: task.step, task: task.id, from, to: task.assignee, comment, by }, task);
}

/** Moves a task to the first of these people, or their successors, who may take it, and returns whether there was one. */
export async function passOn(run: Run, task: Task, people: (string | null)[], by: Automatic, { byAdmin = false } = {}) {
  for (const person of people) {
    const to = person && successorAt(run, task, person);
    if (to === null || to === holderOf(task)) continue;
    if (!(await isAllowed(() => checkMayTake(run, task, to, { byAdmin })))) continue;
    await move(run, task, { type: "task-transferred", to, by });
    return true;
  }
  return false;
}

/** Makes a task the actor's own before they decide it, if it was only offered to them or is an absent person's. */
export async function takeUp(run: Run, task: Task, { id }: Actor, capacity: Capacity): Promise<void> {
  if (capacity !== "candidate" && capacity !== "stand-in") return;
  if (capacity === "stand-in") {
    lend(run, task, id);
    await move(run, task, { type: "task-transferred", to: id, by: "stand-in" });
  } else await move(run, task, { type: "task-claimed", to: id });
  // A listener may have given it to someone else.
  if (task.assignee !== id) throw notYours(task);
}

/** Before an action that leaves the task open. A stand-in leaves it its holder's, so that either can still vote. */
export async function actAs(run: Run, task: Task, actor: Actor, capacity: Capacity): Promise<void> {
  if (capacity === "stand-in") run.ledger.admit("person", actor.id);
  else await takeUp(run, task, actor, capacity);
}

/** Asks the directory who replaces these people, in one read for a whole round. */
export async function lookUpSubstitutes(run: Run, people: (string | null)[]): Promise<void> {
  const unknown = people.filter((person): person is string => person !== null && !run.substitutes.has(person));
  const found = unknown.length ? await run.ports.substitutesFor(unknown) : undefined;
  for (const person of unknown) run.substitutes.set(person, found?.get(person) ?? []);
}

/** Passes a task on if its holder has left, or is away with the requester as their stand-in. */
export async function passOnIfAbsent(run: Run, task: Task): Promise<boolean> {
  const holder = holderOf(task);
  await lookUpSubstitutes(run, [holder]);
  return passOn(run, task, run.substitutes.get(holder ?? "") ?? [], "absent");
}

export async function editWithListeners(run: Run, task: Task, changes: Partial<Task>): Promise<void> {
  const scope = scopeOf(run, task);
  await changeTask(scope, task, async () => {
    run.ledger.tasks.update(task, changes);
    await fireTaskListeners(scope, run.stepOf(task), { event: "update", task });
  });
}

/** Makes a change that may give an open task to someone else, and tells the assignment listeners. */
export async function changeTask(scope: Scope, task: Task, change: () => Promise<void>): Promise<void> {
  const before = task.assignee;
  await change();
  if (task.assignee !== before) await fireTaskListeners(scope, scope.run.stepOf(task), { event: "assignment", task });
  await confirmHolder(scope.run, task);
}

/**
 * Listeners end here too. A recused requester, someone who was removed, or who already has a seat in the round, does
 * not get the task: it then needs an owner.
 */
export async function confirmHolder(run: Run, task: Task): Promise<void> {
  const { ledger } = run;
  const seat = task.seatId ? ledger.seats.get(task.seatId) : undefined;
  const holder = holderOf(task);
  const isBarred = isRecusedFrom(run, task, holder) || isRemoved(run, task, holder);
  if (holder !== null && (isBarred || (holder !== seat?.holder && (await hasPart(run, task, holder))))) {
    Object.assign(task, { assignee: null, owner: null, delegation: null });
  }
  if (seat && seat.holder !== holderOf(task)) ledger.seats.update(seat, { holder: holderOf(task) });
  ledger.admit("person", task.assignee, ...task.candidateUsers);
  ledger.admit("group", ...task.candidateGroups);
  noteForLists(run, task, seat);
}

/** Lists ask who may claim a task or stand in at it in SQL, which cannot read the model. See `store/rights.ts`. */
function noteForLists(run: Run, task: Task, seat: Seat | undefined): void {
  const { state, recused } = run.instance;
  const step = run.stepOf(task);
  const key = `${task.definitionId} ${task.step}`;
  const isKnownToLists = task.isApproval && recused !== null;
  if (!isKnownToLists && recusedAt(run, step) !== null)
    state.recusingSteps = [...new Set(state.recusingSteps).add(key)];
  if (seat?.designated) state.deputies = { ...state.deputies, [key]: step.settings.deputies };
  const loop = loopOverPeople(run, task)?.loop;
  if (loop) loop.voters ??= [];
}

// A stand-in has a seat for one vote. If that seat is asked again it is its holder's, whose absence may be over.

function lend(run: Run, { tokenId, seatId, assignee }: Task, standIn: string): void {
  const token = run.tokens.get(tokenId);
  if (seatId && assignee) token.lent = [...(token.lent ?? []), { standIn, holder: assignee }];
}

/** Whom to ask for this seat. The loan ends, unless its holder has since got another part. */
export async function endLoan(run: Run, token: Token, seat: Seat): Promise<string | null> {
  const loan = token.lent?.find(({ standIn }) => standIn === seat.holder);
  if (!loan) return seat.holder;
  token.lent = token.lent?.filter((each) => each !== loan);
  const signs = (await run.ledger.tasksAt(token.id)).some(
    ({ kind, roundId, assignee, owner }) =>
      kind === "signer" && roundId === seat.roundId && [assignee, owner].includes(loan.holder),
  );
  if (isRemoved(run, { tokenId: token.id }, loan.holder)) return seat.holder;
  return signs || (await run.ledger.seatWith(seat.roundId, { holder: loan.holder })) ? seat.holder : loan.holder;
}
