import { renewIfOverdue } from "../approvals/deadlines.ts";
import { move, passOnIfAbsent } from "../approvals/holders.ts";
import { type LaterStep, laterStepsOf } from "../approvals/later-steps.ts";
import { hasPartAt } from "../approvals/one-vote.ts";
import { checkNotRemoved } from "../approvals/removals.ts";
import { checkMayFill, checkMayTake } from "../approvals/rights.ts";
import { nameSuccessor, type StepPlace, successorAt } from "../approvals/successors.ts";
import { loadSeatOf } from "../approvals/task-states.ts";
import { isRefusal, type RefusalCode } from "../base/refusal.ts";
import { type FlowNode, isApproval } from "../model/graph.ts";
import { seatedBy } from "../model/namings.ts";
import { holderOf } from "../runtime/ledger.ts";
import type { Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { resolve } from "./delegate.ts";

// What becomes of one request's tasks when someone leaves. It works on a suspended request too.

export interface Succession {
  from: string;
  to: string;
  comment?: string;
  /** The ids of tasks that nobody but the leaver could claim. */
  offered: string[];
}

export interface HandedOver {
  step: string;
  /** The request has yet to reach it. */
  isLater: boolean;
  /** Why it stays where it is. */
  refused?: RefusalCode;
}

/**
 * Moves what a leaver holds or alone is offered, what was passed on from them by rule, their seats that still wait for
 * a turn, and their places at later steps.
 */
export async function handOver(run: Run, { from, to, comment, offered }: Succession): Promise<HandedOver[]> {
  const { ledger } = run;
  const results: HandedOver[] = [];
  const seen = new Set<string>();
  const attempt = async (place: StepPlace, result: HandedOver, work: () => Promise<void>) => {
    const refusal = await work().catch((error) =>
      isRefusal(error) && error.code !== "listener-failed" ? error : Promise.reject(error),
    );
    // A step that is open now can be entered again, after a return.
    if (!refusal) nameSuccessor(run, place, from, to);
    seen.add(`${place.definitionId} ${place.step}`);
    results.push({ ...result, refused: refusal?.code });
  };
  await giveBackDelegated(run, from);
  const tasks = await ledger.openTasks();
  const isLeavers = (task: Task) => {
    const holder = holderOf(task);
    if (holder === null) return offered.includes(task.id);
    return holder === from || (task.heldFor === from && holder !== to && holder !== successorAt(run, task, from));
  };
  for (const task of tasks.filter(isLeavers)) {
    await loadSeatOf(run, task);
    await attempt(task, { step: task.name, isLater: false }, async () => {
      await checkMayTake(run, task, to, { byAdmin: true });
      await move(run, task, { type: "task-transferred", to, comment });
      await renewIfOverdue(run, task);
    });
  }
  for (const token of run.tokens.all()) {
    const seat = token.roundId ? await ledger.seatWith(token.roundId, { holder: from }) : undefined;
    if (seat?.state !== "waiting" || tasks.some(({ seatId }) => seatId === seat.id)) continue;
    const step = run.stepOf(await ledger.round(seat.roundId));
    const place = { ...run.placeOf(token), step: step.id };
    await attempt(place, { step: step.name ?? step.id, isLater: false }, async () => {
      checkNotRemoved(run, { tokenId: token.id }, to);
      const hasOtherPart = () => hasPartAt(run, { tokenId: token.id, roundId: seat.roundId }, to);
      await checkMayFill(run, { step, isSay: true, seat, hasOtherPart }, to, { byAdmin: true });
      ledger.seats.update(seat, { holder: to });
      ledger.admit("person", to);
      run.record({ type: "seat-transferred", element: step.id, seat: seat.id, from, to, comment }, token);
    });
  }
  for (const later of laterStepsOf(run)) {
    const { node, place, token, people } = later;
    if (!people.includes(from) || seen.has(`${place.definitionId} ${place.step}`)) continue;
    await attempt(place, { step: node.name ?? node.id, isLater: true }, async () => {
      await checkMayFillLater(run, later, to);
      run.record({ type: "seat-transferred", element: node.id, from, to, comment }, token);
    });
  }
  return results;
}

/** A subprocess that runs once for each of several people asks each of them at its steps, as a step's own loop does. */
const isInLoop = (node: FlowNode | undefined): boolean =>
  Boolean(node && (node.multiInstance ?? isInLoop(node.parent)));

/** As far as can be told now. The step asks again when it opens. */
async function checkMayFillLater(run: Run, { node: step, people }: LaterStep, to: string): Promise<void> {
  if (step.type !== "userTask") return;
  const hasOtherPart = async () => {
    if (!isApproval(step) || !(step.countersign ?? isInLoop(step))) return false;
    for (const group of seatedBy(step).groups) if ((await run.ports.membersOf(group)).includes(to)) return true;
    return people.includes(to);
  };
  await checkMayFill(run, { step, isSay: isApproval(step), hasOtherPart }, to, { byAdmin: true });
}

/** Each task of someone who was deactivated goes to their stand-in, or else their manager, or else needs an owner. */
export async function passOnFrom(run: Run, person: string): Promise<void> {
  await giveBackDelegated(run, person);
  for (const task of await run.ledger.openTasks()) {
    if (holderOf(task) !== person) continue;
    await loadSeatOf(run, task);
    if (await passOnIfAbsent(run, task)) await renewIfOverdue(run, task);
  }
}

async function giveBackDelegated(run: Run, person: string): Promise<void> {
  for (const task of await run.ledger.openTasks()) {
    if (task.delegation !== "pending" || task.assignee !== person || task.state !== "open" || run.instance.suspended)
      continue;
    await loadSeatOf(run, task);
    await resolve(run, task);
  }
}
