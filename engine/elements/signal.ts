import { limits } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import { sizeOf } from "../base/value.ts";
import { type FlowNode, label, triggerOf } from "../model/graph.ts";
import type { Signal } from "../model/triggers.ts";
import { deliver } from "../runtime/catching.ts";
import { businessKeyFrom, passed, toName, toNamed } from "../runtime/parameters.ts";
import type { Scope } from "../runtime/scope.ts";
import type { Token, Wait } from "../runtime/state.ts";
import { addEventJob, isArmed } from "../runtime/waits.ts";
import { markCaught, markSetOff } from "../runtime/written.ts";

/** The request's own tokens get it in this command. Other requests have their own locks, so they get it from jobs. */
export async function throwSignal(scope: Scope, event: FlowNode, signal: Signal): Promise<void> {
  const { run } = scope;
  const { tokens } = run;
  const name = scope.read(signal.name, event, toName);
  const values = new Map(passed(scope, event, signal.payload, true).map((each) => [each.name, each.value]));
  const ownAndCallers = new Set(tokens.lineOf(scope.token).map((token) => tokens.processOf(token)));
  const hears = (holder: Token, wait: Wait) => {
    const trigger = wait.name === name ? triggerOf(run.nodeOf(holder, wait.elementId)) : undefined;
    if (trigger?.kind !== "signal") return false;
    return signal.isLocal ? ownAndCallers.has(tokens.processOf(holder)) : !trigger.isLocal;
  };
  const receivers = [tokens.root, ...tokens.all()].flatMap((holder) =>
    (holder.waits ?? []).filter((wait) => hears(holder, wait)).map((wait) => ({ holder, wait })),
  );
  if (!signal.isLocal) markSetOff(run, scope.token);
  for (const { holder, wait } of receivers) markCaught(run, scope.token, holder, run.nodeOf(holder, wait.elementId));
  // A path that went back alone would wait for a signal that has already been thrown.
  const waiting = receivers.filter(
    ({ holder, wait }) => run.nodeOf(holder, wait.elementId).type === "intermediateCatchEvent",
  );
  if (waiting.length) run.waypoints.join([scope.token, ...waiting.map(({ holder }) => holder)]);
  const carried = toNamed(values);
  for (const { holder, wait } of receivers) {
    run.allowance.spend(sizeOf(carried));
    if (signal.isAsync) addEventJob(run, holder, wait, carried);
    else if (isArmed(run, holder, wait)) await deliver(run, holder, wait, values);
  }
  if (signal.isLocal) return;

  if (run.hops >= limits.signalHops) {
    const details = { element: label(event), limit: limits.signalHops };
    const message = `${details.limit} signals in a row have each led to another, the last from ${details.element}. They form a loop.`;
    throw new Refusal("limit-reached", message, details);
  }
  const businessKey = businessKeyFrom(scope, event, signal.businessKey);
  run.broadcasts.push({ name, values: carried, businessKey, hops: run.hops + 1, isAsync: signal.isAsync });
}
