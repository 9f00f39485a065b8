import { Refusal } from "../base/refusal.ts";
import { isEventSubProcess, label } from "../model/graph.ts";
import { leadsToWrite } from "../model/outside-writes.ts";
import type { Behaviour } from "../runtime/behaviour.ts";
import { cancelChildren } from "../runtime/cancel.ts";
import { fire, startHandler } from "../runtime/catching.ts";
import { whenEmpty } from "../runtime/containers.ts";
import { finishedAt, takeFinished, undoingStartOf } from "../runtime/finished.ts";
import { planEnter, planLeave } from "../runtime/lifecycle.ts";
import { fromNamed } from "../runtime/parameters.ts";
import { pathEnded } from "../runtime/paths.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import type { Finished, Token } from "../runtime/state.ts";
import { markSetOff } from "../runtime/written.ts";

// Handlers run under the event that threw, which goes on when they have ended, or beside it where the dialect does not
// wait for them.

/** A finished subprocess that lives again, as the scope of its handlers. */
export const reopenedScope: Behaviour = {
  childEnded: whenEmpty((run, token) => {
    run.removeToken(token);
    return pathEnded(run, token);
  }),
};

export async function compensate(run: Run, thrower: Token, activity: string | undefined): Promise<void> {
  const owner = run.tokens.parentOf(thrower);
  // An event subprocess speaks for the scope around it too.
  const isHandler = !owner.process && isEventSubProcess(run.nodeOf(owner));
  const finished = [...(isHandler ? [run.tokens.parentOf(owner)] : []), owner].flatMap((each) =>
    takeFinished(each, activity),
  );
  if (finished.some((each) => undoingWrites(run, thrower, each))) markSetOff(run, thrower);
  const waits = finished.length > 0 && run.modelOf(thrower).dialect.compensationWaits;
  await undoAll(run, waits ? thrower : owner, finished);
  if (!waits) planLeave(run, thrower);
}

function undoingWrites(run: Run, thrower: Token, { elementId, inner = [] }: Finished): boolean {
  const node = run.nodeOf(thrower, elementId);
  const handler = node.compensation ?? undoingStartOf(node);
  if (handler && leadsToWrite(run.modelOf(thrower), handler)) return true;
  return inner.some((each) => undoingWrites(run, thrower, each));
}

export async function cancelTransaction(run: Run, end: Token): Promise<void> {
  const { tokens } = run;
  const transaction = tokens.parentOf(end);
  const whole = tokens.wholeOf(transaction);
  const instances = whole === transaction ? [whole] : tokens.childrenOf(whole);
  const finished = [
    ...(whole.loop ? takeFinished(whole) : []),
    ...instances.map((each) => finishedAt(new Scope(run, each))),
  ];
  transaction.done = undefined;
  await cancelChildren(run, transaction, "cancelled", end);
  if (whole.loop) await cancelChildren(run, whole, "cancelled", transaction);

  const under = run.modelOf(end).dialect.compensationWaits ? end : tokens.parentOf(whole);
  for (const each of finished.reverse()) if (each.inner) await undoAll(run, reopen(run, under, each), each.inner);
  if (!tokens.childrenOf(end).length) await compensated(run, end);
}

async function undoAll(run: Run, under: Token, finished: Finished[]): Promise<void> {
  for (const each of finished.toReversed()) {
    const node = run.nodeOf(under, each.elementId);
    const start = undoingStartOf(node);
    if (node.compensation)
      planEnter(run, withLocals(run, run.addToken(under, { elementId: node.compensation.id }), each));
    else if (start) await startHandler(run, Object.assign(reopen(run, under, each), { done: each.inner }), start);
    else await undoAll(run, reopen(run, under, each), each.inner ?? []);
  }
}

const reopen = (run: Run, under: Token, finished: Finished) =>
  withLocals(run, run.addToken(under, { elementId: finished.elementId, undoing: true }), finished);

function withLocals(run: Run, token: Token, { variables }: Finished): Token {
  const scope = new Scope(run, token);
  for (const [name, value] of fromNamed(variables)) scope.setLocal(name, value);
  return token;
}

/** The last handler under a throwing event has ended. */
export async function compensated(run: Run, token: Token): Promise<void> {
  const node = run.nodeOf(token);

  if (node.type !== "endEvent" || node.trigger?.kind !== "cancel") return planLeave(run, token);
  const whole = run.tokens.wholeOf(run.tokens.parentOf(token));
  const boundary = run.nodeOf(whole).boundaries.find(({ trigger }) => trigger.kind === "cancel");
  if (!boundary) {
    const element = label(run.nodeOf(whole));
    throw new Refusal("no-route", `The transaction ${element} was cancelled, but it has no cancel boundary event.`, {
      element,
      elementId: whole.elementId,
    });
  }
  await fire(run, whole, boundary);
}
