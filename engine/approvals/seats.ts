import { decode } from "../base/stored-value.ts";
import { typed } from "../base/value.ts";
import { instanceLocals, loopCounters } from "../elements/loop-items.ts";
import type { Countersign, UserTask } from "../model/graph.ts";
import type { SeatView } from "../policies/policy.ts";
import type { Rule } from "../policies/rule.ts";
import { pending } from "../policies/tally.ts";
import { isPending } from "../runtime/ledger.ts";
import { fireExecutionListeners, unbound } from "../runtime/listeners.ts";
import { applyInputs } from "../runtime/parameters.ts";
import type { Closure, Round, Seat } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import type { Token } from "../runtime/state.ts";
import { closeExtras, closeTask, resumeTask } from "./task-states.ts";
import { openTask } from "./user-task.ts";

export function countersignOf({ id, countersign }: UserTask): Countersign & { rule: Rule } {
  if (!countersign) throw new Error(`The step "${id}" has no policy.`);
  if (!countersign.rule) throw unbound([countersign.policy]);
  return { ...countersign, rule: countersign.rule };
}

export function viewOf({ holder, firstHolder, designated, weight, veto, state }: Seat): SeatView {
  return {
    holder,
    firstHolder,
    designated,
    weight,
    veto,
    vote: state === "approved" || state === "rejected" ? state : null,
  };
}

export const viewsOf = (seats: Seat[]) => seats.filter(({ state }) => state !== "removed").map(viewOf);

/** To listeners and expressions, a seat looks like an instance of a multi-instance task. */
export function seatScope(run: Run, token: Token, { tally }: Round, seat: Seat): Scope {
  const loop = run.nodeOf(token).multiInstance;
  const { element, firstHolder, holder } = seat;
  const item = element && element !== true ? decode(element) : typed("holder", element ? firstHolder : holder);
  const values = loop && [
    ...loopCounters(tally.seats, tally.seats - pending(tally), loop.sequential ? 1 : pending(tally)),
    ...instanceLocals(loop, seat.position, item),
  ];
  return new Scope(run, token, { id: seat.id, values: new Map(values) });
}

/** Opens the seats whose turn it is: all that wait or, where they vote in order, the next once no other is open. */
export async function openSeats(run: Run, token: Token, round: Round): Promise<void> {
  const { ledger } = run;
  if (!run.nodeOf(token).multiInstance?.sequential) {
    for (const seat of await ledger.seatsOf(round.id))
      if (seat.state === "waiting") await openSeat(run, token, round, seat);
    return;
  }
  const tasks = (await ledger.openTasksAt(token)).filter(({ roundId }) => roundId === round.id);
  const next = tasks.some(({ state }) => state === "open") ? undefined : await ledger.seatWith(round.id, "next");
  const paused = next && tasks.find(({ seatId }) => seatId === next.id);
  if (next && paused) {
    ledger.seats.update(next, { state: "open" });
    await resumeTask(run, paused);
  } else if (next) await openSeat(run, token, round, next);
}

async function openSeat(run: Run, token: Token, round: Round, seat: Seat): Promise<void> {
  const step = run.nodeOf(token);
  const scope = seatScope(run, token, round, seat);
  run.ledger.seats.update(seat, { state: "open" });
  if (step.multiInstance) {
    applyInputs(scope, step);
    await fireExecutionListeners(scope, step, "start");
  }
  await openTask(scope, token, { seat, assignee: seat.holder, offered: seat.holder === null && seat.element !== null });
}

export async function endSeat(run: Run, token: Token, round: Round, seat: Seat): Promise<void> {
  const step = run.nodeOf(token);
  if (step.multiInstance) await fireExecutionListeners(seatScope(run, token, round, seat), step, "end");
  run.variables.endScope(seat.id);
}

/** Closes the seats that have not voted. They never appear as having acted. */
export async function closeSeats(run: Run, token: Token, round: Round, closure: Closure): Promise<void> {
  const { ledger } = run;
  await closeExtras(run, token, closure);
  const tasks = new Map((await ledger.openTasksAt(token)).map((task) => [task.seatId, task]));
  for (const seat of await ledger.seatsOf(round.id)) {
    if (!isPending(seat)) continue;
    ledger.seats.update(seat, { state: closure });
    const task = tasks.get(seat.id);
    if (!task) continue;
    await closeTask(seatScope(run, token, round, seat), task, closure);
    await endSeat(run, token, round, seat);
  }
}
