import { type CatchEvent, type FlowNode, type ReceiveTask, triggerOf } from "../model/graph.ts";
import { scheduleOf } from "../model/timer.ts";
import { cancelTokens } from "../runtime/cancel.ts";
import { planEnter, planLeave } from "../runtime/lifecycle.ts";
import { timerBody } from "../runtime/new-job.ts";
import { toName } from "../runtime/parameters.ts";
import { carriedBy, carryNoVerdict, joined } from "../runtime/path-verdicts.ts";
import { follow } from "../runtime/paths.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import type { Token, Wait } from "../runtime/state.ts";
import { type Submitted, submit } from "../runtime/submit.ts";
import { addJob, addWait } from "../runtime/waits.ts";
import { startHandler } from "./subprocess.ts";

export function enterCatch(run: Run, token: Token, node: CatchEvent | ReceiveTask): void {
  // Behind an event gateway, the event is what brought the token here.
  const hasHappened = node.incoming.some(({ id, source }) => id === token.via && source.type === "eventBasedGateway");
  if (!hasHappened && !node.trigger) awaitTrigger(run, token);
  // A link, or a cycle that is over, has nothing to wait for.
  else if (hasHappened || !listenFor(run, token, node)) planLeave(run, token);
}

export function enterEventGateway(run: Run, token: Token, gateway: FlowNode): void {
  for (const { target } of gateway.outgoing) listenFor(run, token, target);
}

export function awaitTrigger(run: Run, token: Token): void {
  addWait(token, { id: run.ports.newId(), kind: "trigger", elementId: token.elementId });
}

/** Makes a token wait for an event, and returns whether it does. Errors and the like find their catch themselves. */
export function listenFor(run: Run, holder: Token, event: FlowNode): boolean {
  const trigger = triggerOf(event);
  const scope = new Scope(run, holder);
  const { newId, now } = run.ports;
  if (trigger?.kind === "timer") {
    const first = scheduleOf(trigger, (expression, convert) => scope.read(expression, event, convert), run.ports);
    if (first) addJob(run, holder, event, timerBody("timer", first), first.dueAt);
    return Boolean(first);
  }
  if (trigger?.kind === "conditional") {
    run.conditionsDue.push({ holder, wait: addWait(holder, { id: newId(), kind: "condition", elementId: event.id }) });
    return true;
  }
  if (trigger?.kind !== "message" && trigger?.kind !== "signal") return false;
  const { kind } = trigger;
  const wait = addWait(holder, {
    id: newId(),
    kind,
    elementId: event.id,
    name: scope.read(trigger.name, event, toName),
  });
  run.ledger.subscriptions.add({
    ...scope.instance,
    ...{ id: wait.id, kind, name: wait.name ?? "", elementId: event.id, tokenId: holder.id, createdAt: now },
    isLocal: kind === "signal" && trigger.isLocal,
  });
  return true;
}

/** Hands a message, a signal or a trigger to the token that waits for it. */
export async function deliver(
  run: Run,
  holder: Token,
  wait: Wait,
  values: Submitted,
  localValues: Submitted = new Map(),
) {
  const scope = new Scope(run, holder);
  run.record({ type: "event-received", element: wait.elementId, kind: wait.kind, name: wait.name }, holder);
  submit(scope, values);
  submit(scope, localValues, { local: true });
  if (wait.kind === "condition") run.conditionsDue.push({ holder, wait });
  else await fire(run, holder, run.nodeOf(holder, wait.elementId));
}

/** The event that `holder` waited for has happened. Returns the token that goes on from it. */
export async function fire(run: Run, holder: Token, event: FlowNode): Promise<Token> {
  if (event.type === "startEvent") return startHandler(run, holder, event);
  if (event.type !== "boundaryEvent") {
    holder.chosen = event.incoming.find(({ source }) => source.id === holder.elementId)?.id;
    planLeave(run, holder);
    return holder;
  }
  const next = follow(run, holder, event);
  if (event.interrupting) {
    await cancelTokens(run, [holder], "cancelled");
    next.carried = joined(carriedBy(holder), holder.loop?.carried);
  } else if (holder.roundId) carryNoVerdict(next, await run.ledger.round(holder.roundId));
  planEnter(run, next);
  return next;
}
