import { toText } from "../expressions/operand.ts";
import type { EndEvent, FlowNode, ThrowEvent } from "../model/graph.ts";
import { linkTarget } from "../model/paths.ts";
import type { Fault } from "../model/triggers.ts";
import type { Behaviour } from "../runtime/behaviour.ts";
import { behaviourOf } from "../runtime/behaviour.ts";
import { cancelChildren } from "../runtime/cancel.ts";
import { whenEmpty } from "../runtime/containers.ts";
import { type Thrown, throwError, throwFault } from "../runtime/faults.ts";
import { finish, planEnter, planLeave, takeFlows } from "../runtime/lifecycle.ts";
import { passed } from "../runtime/parameters.ts";
import { follow } from "../runtime/paths.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import { rejectRequest } from "../runtime/settle.ts";
import type { Token } from "../runtime/state.ts";
import { reachEnd } from "../runtime/status.ts";
import { passesRejection } from "./call-activity.ts";
import { cancelTransaction, compensate, compensated } from "./compensation.ts";
import { endLoop } from "./multi-instance.ts";
import { perform } from "./service-task.ts";
import { throwSignal } from "./signal.ts";

// The only tokens under a throwing event are compensation handlers.

export const endEvent = asEndEvent({ enter: enterThrow, childEnded: whenEmpty(compensated) });

export const throwEvent: Behaviour<ThrowEvent<"intermediateThrowEvent">> = {
  enter: enterThrow,
  childEnded: whenEmpty(compensated),
  async leave(run, token, event) {
    const link = linkTarget(run.modelOf(token), event);
    if (!link) return takeFlows(run, token, event);
    await finish(new Scope(run, token), event);
    run.record({ type: "element-left", element: event.id, token: token.id }, token);
    planEnter(run, follow(run, token, link));
    run.removeToken(token);
  },
};

/** An end event declares its outcome, and then does its `work`: it throws, or sends its message. */
export function asEndEvent(work: Behaviour<EndEvent>): Behaviour<EndEvent> {
  return {
    ...work,
    enter(run, token, event) {
      const { outcome, trigger } = event;
      // A called process's end is not the request's, unless it ends the request or its caller says so.
      const endsRequest = !token.instanceId || (trigger?.kind === "terminate" && trigger.reach === "request");
      if (endsRequest) reachEnd(run, token, event);
      else if (outcome === "rejected" && passesRejection(run, run.tokens.processOf(token))) return rejectRequest(run);
      return work.enter?.(run, token, event);
    },
  };
}

async function enterThrow(run: Run, token: Token, event: EndEvent | ThrowEvent<"intermediateThrowEvent">) {
  const { trigger, implementation } = event;
  const scope = new Scope(run, token);
  if (implementation) return perform(scope, event, implementation);
  switch (trigger?.kind) {
    case "terminate":
      return terminate(run, token, trigger.reach);
    case "cancel":
      return cancelTransaction(run, token);
    case "compensate":
      return compensate(run, token, trigger.activity);
    case "error":
      return throwError(run, token, errorAt(scope, event, trigger));
    case "escalation":
      await throwFault(run, token, "escalation", { code: trigger.code ?? "" });
      break;
    case "signal":
      await throwSignal(scope, event, trigger);
      break;
  }
  // What it threw may have interrupted it.
  if (run.tokens.isLive(token)) planLeave(run, token);
}

function errorAt(scope: Scope, event: FlowNode, { code = "", message, payload }: Fault): Thrown {
  const data = new Map(passed(scope, event, payload, false).map(({ name, value }) => [name, value]));
  const mapped = data.get("errorMessage")?.value ?? null;
  return { code, data, message: mapped === null ? message && scope.read(message, event, toText) : toText(mapped) };
}

async function terminate(run: Run, token: Token, reach: "scope" | "loop" | "request"): Promise<void> {
  const { tokens } = run;
  const loop = reach === "loop" ? tokens.lineOf(token).find((each) => each.loop) : undefined;
  const owner = reach === "request" ? tokens.root : (loop ?? tokens.parentOf(token));
  // A return or a break is a regular way out of the transactions that it leaves.
  const line = tokens.lineOf(token);
  for (const left of line.slice(1, line.indexOf(owner)))
    if (run.calls && !(await run.calls.commitAt(run, left))) return;
  await cancelChildren(run, owner, "not-needed");
  if (loop) endLoop(run, loop);
  else await behaviourOf(run, owner).childEnded?.(run, owner, token);
}
