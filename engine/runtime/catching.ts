// How a token listens for an event, and what follows when it comes: at the token itself, on its boundary, or in an
// event subprocess of its scope.

import { type FlowNode, type StartEvent, triggerOf } from "../model/graph.ts";
import { scheduleOf } from "../model/timer.ts";
import { cancelChildren, cancelTokens } from "./cancel.ts";
import { doubtInterruption } from "./doubts.ts";
import { planEnter, planLeave } from "./lifecycle.ts";
import { timerBody } from "./new-job.ts";
import { toName } from "./parameters.ts";
import { mergeVerdicts, putNoVerdict, verdictsOnPath } from "./path-verdicts.ts";
import { follow } from "./paths.ts";
import type { Run } from "./run.ts";
import { Scope } from "./scope.ts";
import type { Token, Wait } from "./state.ts";
import { type Submitted, submit } from "./submit.ts";
import { addJob, addWait, dropWaits } from "./waits.ts";
import { markCutOff } from "./written.ts";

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
    id: wait.id,
    kind,
    name: wait.name ?? "",
    elementId: event.id,
    tokenId: holder.id,
    createdAt: now,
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
    markCutOff(run, holder, event);
    await cancelTokens(run, [holder], "cancelled");
    next.verdicts = mergeVerdicts(verdictsOnPath(holder), holder.loop?.verdicts);
    doubtInterruption(run, next, event);
  } else if (holder.roundId) putNoVerdict(next, await run.ledger.round(holder.roundId));
  planEnter(run, next);
  return next;
}

export function stopHandlers(run: Run, owner: Token): void {
  dropWaits(
    run,
    owner,
    ({ kind, elementId }) => kind !== "call" && kind !== "limit" && run.nodeOf(owner, elementId).type === "startEvent",
  );
}

/** Starts the event subprocess that `start` belongs to. */
export async function startHandler(run: Run, owner: Token, start: StartEvent): Promise<Token> {
  const kind = start.trigger?.kind;
  const isHarmless =
    kind === "compensate" || (kind === "escalation" && !run.modelOf(owner).dialect.escalationSubProcessInterrupts);
  const interrupts = kind === "error" || (start.interrupting && !isHarmless);
  const interrupted = interrupts ? run.tokens.childrenOf(owner) : [];
  if (interrupts) {
    markCutOff(run, owner, start);
    stopHandlers(run, owner);
    await cancelChildren(run, owner, "cancelled");
    await run.calls?.rollBackAt(run, owner);
  }
  // It takes the place of those paths, as a join would.
  const verdicts = mergeVerdicts(
    verdictsOnPath(owner),
    ...interrupted.flatMap((each) => [verdictsOnPath(each), each.loop?.verdicts]),
  );
  const token = run.addToken(owner, { elementId: start.parent?.id ?? "", via: start.id, verdicts });
  if (interrupts) doubtInterruption(run, token, start);
  planEnter(run, token);
  return token;
}
