import { later } from "../base/clock.ts";
import { isRefusal } from "../base/refusal.ts";
import { storableText } from "../base/value.ts";
import { ComponentFailure, type Failure } from "../connectors/failure.ts";
import { callAsFlowable, mailAsFlowable } from "../connectors/flowable.ts";
import { callHttp } from "../connectors/http.ts";
import { sendMail } from "../connectors/mail.ts";
import { parametersOf, runStatement } from "../connectors/sql.ts";
import type { Component, SqlComponent } from "../model/component.ts";
import { componentLimits } from "../model/component-settings.ts";
import type { FlowNode } from "../model/graph.ts";
import type { CallOutcome } from "../runtime/records.ts";
import type { Scope } from "../runtime/scope.ts";
import { firstLimit, nowIn } from "../runtime/time-limits.ts";
import { Attempt } from "./attempt.ts";
import type { Calls } from "./calls.ts";
import { runScriptComponent } from "./script-component.ts";
import { transactionAt } from "./transactions.ts";

/** A call that a run may make, by its name in the journal. */
export interface Call {
  calls: Calls;
  name: string;
}

/** Runs a component under its time limits. Only an Assign needs no `call`. Its failure is an outcome too. */
export async function performComponent(
  scope: Scope,
  node: FlowNode,
  component: Component,
  call?: Call,
): Promise<CallOutcome> {
  const { run, token } = scope;
  const now = nowIn(run);
  const ownMs = timeoutOf(node, component);
  const limit = firstLimit(run, token);
  const around = limit && limit.at <= later(now, ownMs) ? limit : undefined;
  const endsAt = around?.at ?? later(now, ownMs);
  const controller = new AbortController();
  const { signal } = controller;
  if (endsAt <= now) controller.abort();
  const callOff = call?.calls.clock.alarm(endsAt, () => controller.abort());
  const idempotencyKey = call?.calls.idempotencyKeyOf(call.name) ?? token.id;
  const attempt = new Attempt(scope, node, component, { idempotencyKey, signal });
  try {
    signal.throwIfAborted();
    attempt.readInputs();
    if (call) await makeCall(attempt, component, { ...call, timeoutMs: endsAt.getTime() - now.getTime(), callOff });
    else attempt.writeOutputs();
    return attempt.outcome;
  } catch (error) {
    const isLate = signal.aborted && (error === signal.reason || error instanceof ComponentFailure);
    const late = {
      code: "timeout",
      message: around ? "a time limit around it ran out" : `it took longer than ${ownMs} ms`,
    };
    const failure: Failure = isLate ? late : failureOf(error, attempt);
    const { report, script, variables, mailed } = attempt.outcome;
    attempt.stop();
    Object.assign(report, { status: "failed", error: { code: failure.code, message: failure.message } });
    // What led up to an error that the model asked for, such as the response, is there for its handler.
    const done = failure.kind === "thrown" && { script, variables };
    return { report, failure, mailed, limit: isLate ? around?.depth : undefined, ...done };
  } finally {
    callOff?.();
    // Tasks and timers that follow count from the end of the call.
    if (component.type !== "assign") run.ports.now = nowIn(run);
  }
}

function timeoutOf({ timeoutMs }: FlowNode, component: Component): number {
  // The sandbox keeps a script's own time, which does not include its wait for a thread.
  if (component.type === "script") return (timeoutMs ?? 0) + componentLimits.defaultTimeoutMs;
  const hasOwn = component.type === "http" && component.flowable?.fields.has("requestTimeout");
  return timeoutMs ?? (hasOwn ? componentLimits.timeoutMs : componentLimits.defaultTimeoutMs);
}

function failureOf(error: unknown, { secrets }: Attempt): Failure {
  const recorded = (message: string) => storableText(secrets?.hide(message) ?? message, 2000);
  if (error instanceof ComponentFailure) return { ...error.failure, message: recorded(error.message) };
  if (!isRefusal(error)) throw error;
  const { expression, reason } = error.details;
  const message = expression ? `${expression} cannot be evaluated: ${reason}` : error.message.replace(/\.$/, "");
  return { code: "expression-failed", message: recorded(message) };
}

type TimedCall = Call & { timeoutMs: number; callOff?(): void };

async function makeCall(attempt: Attempt, component: Component, call: TimedCall): Promise<void> {
  const { connectors, job } = call.calls;
  switch (component.type) {
    case "assign":
      return attempt.writeOutputs();
    case "script":
      return attempt.writeOutputs(await runScriptComponent(attempt, component));
    case "sql":
    case "table":
      return onDataSource(attempt, component, call);
    case "http": {
      const reach = connectors.reach(attempt.scope.run.instance.tenant);
      attempt.secrets = reach.secrets;
      if (!component.flowable) return attempt.writeOutputs(await callHttp(attempt, component, reach));
      await callAsFlowable(attempt, component, component.flowable, reach);
      return attempt.writeOutputs();
    }
    case "mail": {
      const delivered = job?.journal.mailedBy(call.name) ?? [];
      attempt.outcome.mailed = delivered;
      const send = () => sendMail(attempt, component, connectors.mail, delivered);
      await (component.flowable ? mailAsFlowable(attempt, component.flowable, send) : send());
      attempt.writeOutputs();
      job?.journal.keep(call.name, attempt.outcome);
    }
  }
}

/** The outputs are part of it: if one cannot be evaluated, the statement is undone. */
async function onDataSource(attempt: Attempt, component: SqlComponent, call: TimedCall): Promise<void> {
  const { calls, name, timeoutMs } = call;
  const { scope, signal, outcome } = attempt;
  const values = parametersOf(attempt, component);
  const around = transactionAt(scope.run, calls, scope.token);
  const transaction = around?.open.transaction ?? calls.begin(scope.run);
  const write = () =>
    transaction.attempt(component.dataSource, { signal, timeoutMs }, async (connection) =>
      attempt.writeOutputs(await runStatement(connection, component, values, signal)),
    );
  if (around) {
    await write();
    if (!component.writes) return;
    around.open.reports.push(outcome.report);
    for (const flow of around.joined) around.open.joined.add(flow);
    return;
  }
  try {
    await write();
    // A commit is not cut short, which would leave it unknown whether it happened.
    call.callOff?.();
    if (!calls.job) await transaction.commit();
    else await calls.job.journal.around({ outcomes: { [name]: outcome } }, (announce) => transaction.commit(announce));
  } finally {
    await transaction.rollBack();
  }
}
