import { toText } from "../expressions/operand.ts";
import { commitAt } from "../logic/transactions.ts";
import type { EndEvent, FlowNode, ThrowEvent } from "../model/graph.ts";
import type { Fault } from "../model/triggers.ts";
import { cancelChildren } from "../runtime/cancel.ts";
import { type Thrown, throwError, throwFault } from "../runtime/faults.ts";
import { planLeave } from "../runtime/lifecycle.ts";
import { passed } from "../runtime/parameters.ts";
import { endIfEmpty } from "../runtime/paths.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import { rejectRequest } from "../runtime/settle.ts";
import type { Token } from "../runtime/state.ts";
import { declareOutcome } from "../runtime/visits.ts";
import { passesRejection } from "./call-activity.ts";
import { cancelTransaction, compensate } from "./compensation.ts";
import { endLoop } from "./multi-instance.ts";
import { perform } from "./service-task.ts";
import { throwSignal } from "./signal.ts";

export async function enterEndEvent(run: Run, token: Token, event: EndEvent): Promise<void> {
  const { outcome, trigger } = event;
  // A called process's end is not the request's, unless it ends the request or its caller says so.
  const endsRequest = !token.instanceId || (trigger?.kind === "terminate" && trigger.reach === "request");
  if (outcome && endsRequest) declareOutcome(run, token, outcome);
  else if (outcome === "rejected" && passesRejection(run, run.tokens.processOf(token))) return rejectRequest(run);
  await enterThrow(run, token, event);
}

export async function enterThrow(run: Run, token: Token, event: EndEvent | ThrowEvent<"intermediateThrowEvent">) {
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
  const line = run.calls ? tokens.lineOf(token) : [];
  for (const left of line.slice(1, line.indexOf(owner))) if (!(await commitAt(run, left))) return;
  await cancelChildren(run, owner, "not-needed");
  if (loop) endLoop(run, loop);
  else await endIfEmpty(run, owner);
}
