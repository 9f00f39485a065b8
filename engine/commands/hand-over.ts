import { move, passOnIfAbsent } from "../approvals/holders.ts";
import { hasPartAt } from "../approvals/one-vote.ts";
import { checkNotRemoved } from "../approvals/removals.ts";
import { checkMayFill, checkMayTake } from "../approvals/rights.ts";
import { loadSeatOf } from "../approvals/task-states.ts";
import { isRefusal, type RefusalCode } from "../base/refusal.ts";
import { holderOf } from "../runtime/ledger.ts";
import type { Run } from "../runtime/run.ts";
import { resolve } from "./delegate.ts";

// What becomes of one request's tasks when someone leaves. It works on a suspended request too.

export interface HandedOver {
  step: string;
  /** Why it stays where it is. */
  refused?: RefusalCode;
}

/** Moves what a leaver holds, what was passed on from them by rule, and their seats that still wait for a turn. */
export async function handOver(run: Run, from: string, to: string, comment?: string): Promise<HandedOver[]> {
  const { ledger } = run;
  const results: HandedOver[] = [];
  const attempt = async (step: string, work: () => Promise<void>) => {
    const refusal = await work().catch((error) =>
      isRefusal(error) && error.code !== "listener-failed" ? error : Promise.reject(error),
    );
    results.push({ step, refused: refusal?.code });
  };
  await giveBackDelegated(run, from);
  const tasks = await ledger.openTasks();
  for (const task of tasks.filter(
    (each) => holderOf(each) === from || (each.heldFor === from && holderOf(each) !== to),
  )) {
    await loadSeatOf(run, task);
    await attempt(task.name, async () => {
      await checkMayTake(run, task, to, { byAdmin: true });
      await move(run, task, { type: "task-transferred", to, comment });
    });
  }
  for (const token of run.tokens.all()) {
    const seat = token.roundId ? await ledger.seatWith(token.roundId, { holder: from }) : undefined;
    if (seat?.state !== "waiting" || tasks.some(({ seatId }) => seatId === seat.id)) continue;
    const step = run.stepOf(await ledger.round(seat.roundId));
    await attempt(step.name ?? step.id, async () => {
      checkNotRemoved(run, { tokenId: token.id }, to);
      const hasOtherPart = () => hasPartAt(run, { tokenId: token.id, roundId: seat.roundId }, to);
      await checkMayFill(run, { step, isSay: true, seat, hasOtherPart }, to, { byAdmin: true });
      ledger.seats.update(seat, { holder: to });
      ledger.admit("person", to);
      run.record({ type: "seat-transferred", element: step.id, seat: seat.id, from, to, comment }, token);
    });
  }
  return results;
}

/** Each task of someone who was deactivated goes to their stand-in, or else their manager, or else needs an owner. */
export async function passOnFrom(run: Run, person: string): Promise<void> {
  await giveBackDelegated(run, person);
  for (const task of await run.ledger.openTasks()) {
    if (holderOf(task) !== person) continue;
    await loadSeatOf(run, task);
    await passOnIfAbsent(run, task);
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
