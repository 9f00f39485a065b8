import { isRefusal, Refusal } from "../base/refusal.ts";
import type { UserTask } from "../model/graph.ts";
import { fireTaskListeners } from "../runtime/listeners.ts";
import type { Automatic, Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import type { Scope } from "../runtime/scope.ts";
import { hasPlainPart, loopOverPeople } from "./plain-loops.ts";
import { scopeOf } from "./task-states.ts";

// Whose a task is. Every route by which it can change hands goes through here, so the limits hold on all of them.

/** A delegate only looks at it. */
export const holderOf = (task: Task) => (task.delegation === "pending" ? task.owner : task.assignee);

export function recusedAt({ instance }: Run, step: UserTask): string | null {
  return step.settings.whenRequester === "process" ? instance.recused : instance.requester;
}

/** Whether someone has a seat in the task's round, or signs beside it. */
export async function hasPart(run: Run, task: Task, person: string): Promise<boolean> {
  if (task.kind === "subtask") return false;
  if (task.roundId && (await run.ledger.seatWith(task.roundId, { holder: person }))) return true;
  if (!run.tokens.get(task.tokenId).hasExtras) return false;
  const counts = ({ id, kind, roundId, seatId, state }: Task) =>
    id !== task.id &&
    kind !== "subtask" &&
    roundId === task.roundId &&
    seatId === null &&
    state !== "removed" &&
    state !== "outdated";
  return (await run.ledger.tasksAt(task.tokenId)).some((each) => counts(each) && holderOf(each) === person);
}

export const alreadySeated = (person: string) =>
  new Refusal("already-seated", `${person} already has a seat in this round, and nobody votes twice.`, { person });

export function checkNotRequester(run: Run, person: string): void {
  if (person !== run.instance.requester) return;
  throw new Refusal("transfer-to-requester", `${person} made this request, so an approval cannot be moved to them.`, {
    person,
  });
}

/** Without an admin's say, a designated seat goes only to a deputy that the rule lists. */
export async function checkMayTake(
  run: Run,
  task: Task,
  person: string,
  { byAdmin }: { byAdmin: boolean },
): Promise<void> {
  // Where the model reads no yes or no, an admin or an integration may know that it is only work.
  const isSay = task.isApproval || (!byAdmin && loopOverPeople(run, task) !== undefined);
  if (isSay || task.kind === "signer") checkNotRequester(run, person);
  if (task.kind === "resubmit") throw new Refusal("forbidden", "Only the requester can resubmit a request.");
  const isSeated = async () => (await hasPart(run, task, person)) || (isSay && (await hasPlainPart(run, task, person)));
  if (person !== holderOf(task) && (await isSeated())) throw alreadySeated(person);
  const seat = task.seatId ? run.ledger.seats.get(task.seatId) : undefined;
  if (byAdmin || !seat?.designated || seat.firstHolder === person) return;
  if (run.stepOf(task).settings.deputies.some((each) => each.person === seat.firstHolder && each.deputy === person))
    return;
  throw new Refusal(
    "not-a-deputy",
    `This seat is designated, and ${person} is not listed as its deputy. An admin can move it.`,
    { person },
  );
}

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

/** Moves a task to the first of these people who may take it, and returns whether there was one. */
export async function passOn(run: Run, task: Task, people: (string | null)[], by: Automatic, { byAdmin = false } = {}) {
  for (const to of people) {
    if (to === null || to === holderOf(task)) continue;
    try {
      await checkMayTake(run, task, to, { byAdmin });
    } catch (error) {
      if (isRefusal(error)) continue;
      throw error;
    }
    await move(run, task, { type: "task-transferred", to, by });
    return true;
  }
  return false;
}

/** One read for a whole round. */
export async function lookUpSubstitutes(run: Run, people: (string | null)[]): Promise<void> {
  const unknown = people.filter((person): person is string => person !== null && !run.substitutes.has(person));
  const found = unknown.length ? await run.ports.substitutesFor(unknown) : undefined;
  for (const person of unknown) run.substitutes.set(person, found?.get(person) ?? []);
}

/** For a holder who has left, or whose stand-in is the requester. */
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

/** For whatever may change who holds an open task. */
export async function changeTask(scope: Scope, task: Task, change: () => Promise<void>): Promise<void> {
  const before = task.assignee;
  await change();
  if (task.assignee !== before) await fireTaskListeners(scope, scope.run.stepOf(task), { event: "assignment", task });
  await confirmHolder(scope.run, task);
}

/**
 * Listeners end here too. A recused requester, or someone who already has a seat in the round, does not get the task:
 * it then needs an owner.
 */
export async function confirmHolder(run: Run, task: Task): Promise<void> {
  const { ledger } = run;
  const seat = task.seatId ? ledger.seats.get(task.seatId) : undefined;
  const holder = holderOf(task);
  const isRecused = task.isApproval && holder === recusedAt(run, run.stepOf(task));
  if (holder !== null && (isRecused || (holder !== seat?.holder && (await hasPart(run, task, holder))))) {
    Object.assign(task, { assignee: null, owner: null, delegation: null });
  }
  if (seat && seat.holder !== holderOf(task)) ledger.seats.update(seat, { holder: holderOf(task) });
  ledger.admit("person", task.assignee, ...task.candidateUsers);
  ledger.admit("group", ...task.candidateGroups);
  const { state, recused } = run.instance;
  const isOffered = task.candidateUsers.length + task.candidateGroups.length > 0;
  if (isOffered && recusedAt(run, run.stepOf(task)) !== recused)
    state.recusingSteps = [...new Set(state.recusingSteps).add(`${task.definitionId} ${task.step}`)];
}
