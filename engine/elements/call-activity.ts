import { limits } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import { toText } from "../expressions/operand.ts";
import type { ProcessModel } from "../model/graph.ts";
import { type CallActivity, label } from "../model/graph.ts";
import { namesReadIn, runsUnseen } from "../model/steering.ts";
import type { Behaviour } from "../runtime/behaviour.ts";
import { begin, requireStartable, setData, whenEmpty } from "../runtime/containers.ts";
import { planLeave } from "../runtime/lifecycle.ts";
import { fireExecutionListeners } from "../runtime/listeners.ts";
import type { Passed } from "../runtime/parameters.ts";
import { businessKeyFrom, passed, toName } from "../runtime/parameters.ts";
import { mergeVerdicts, putVerdict, standingVerdict, verdictsOnPath } from "../runtime/path-verdicts.ts";
import { handVerdictsUp } from "../runtime/paths.ts";
import { noteValues } from "../runtime/readings.ts";
import type { CalledInstance } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import { rejectRequest } from "../runtime/settle.ts";
import type { Token } from "../runtime/state.ts";
import { isRejectedIn } from "../runtime/step-verdicts.ts";
import { dropWaits } from "../runtime/waits.ts";

// A called process runs under a token of its caller's request, so one lock and one transaction cover both.

export const callActivity: Behaviour<CallActivity> = { enter: enterCall };

export const calledProcess: Behaviour = {
  childEnded: whenEmpty(endCall),
  cancel: (run, process) => closeCall(run, process, "cancelled"),
  thrownOut(run, process, thrower) {
    if (!run.modelOf(run.tokens.parentOf(process)).dialect.outMappingsOnThrow) return;
    // Read as the thrower sees them, so that no parallel path has overwritten its verdict.
    if (process.id === thrower.instanceId)
      process.innerVerdicts = mergeVerdicts(process.innerVerdicts, verdictsOnPath(thrower));
    passBack(run, process);
  },
};

async function enterCall(run: Run, token: Token, call: CallActivity): Promise<void> {
  const scope = new Scope(run, token);
  const element = label(call);
  if (run.tokens.lineOf(token).filter(({ process }) => process).length > limits.callDepth) {
    const message = `At ${element}, processes call each other more than ${limits.callDepth} deep.`;
    throw new Refusal("limit-reached", message, { element, limit: limits.callDepth });
  }
  const { definitionId, recuseRequester } = await calleeOf(scope, call);
  const model = await run.load(definitionId);
  noteRecusal(run, token, model.id, recuseRequester);
  const start = requireStartable(model);
  const businessKey = businessKeyFrom(scope, call, call.businessKey);
  const values = passed(scope, call, call.ins, true);
  noteValues(scope, copiedTo(model, values), call);

  const process = run.addToken(token, { elementId: model.id, process: { definitionId, businessKey } });
  writeRow(run, process, "running");
  run.record(
    {
      type: "call-started",
      element: call.id,
      token: token.id,
      called: process.id,
      definition: definitionId,
      model: run.modelWith(definitionId).digest,
    },
    token,
  );
  if (call.idVariable) scope.set(scope.read(call.idVariable, call, toName), { type: "String", value: process.id });
  const inner = new Scope(run, process);
  setData(inner, model);
  for (const { name, value } of values) inner.setLocal(name, value);
  await fireExecutionListeners(inner, model, "start");
  begin(run, process, model, start);
}

/** The variables whose copies a called process may look at. A flow that is given them all often reads only a few. */
function copiedTo(model: ProcessModel, values: Passed[]): string[] {
  const showsAll = [...model.nodes.values()].some(
    (node) => node.type === "userTask" || node.type === "callActivity" || runsUnseen(node),
  );
  const read = showsAll ? undefined : namesReadIn(model);
  return values.flatMap(({ name, source }) => (source !== undefined && (read?.includes(name) ?? true) ? source : []));
}

/** A process that recuses the requester does so whoever calls it, and in all that it calls in turn. */
function noteRecusal(run: Run, token: Token, key: string, recuses: boolean): void {
  const { state, recused } = run.instance;
  if (recused === null && (recuses || state.recusingCalls?.includes(run.modelOf(token).id)))
    state.recusingCalls = [...new Set(state.recusingCalls).add(key)];
}

export async function calleeOf(scope: Scope, call: CallActivity) {
  const { binding, mayFallBack } = call;
  const called = scope.read(call.called, call, toName);
  const value = "value" in binding ? scope.read(binding.value, call, toText) : scope.instance.definitionId;
  const found = await scope.run.ports.findCallee({ called, by: binding.by, value, mayFallBack });
  if (found && !found.suspended) return found;
  const details = { element: label(call), process: called };
  const version = "value" in binding ? ` in version ${value}` : "";
  const reason = found ? "is suspended" : `is not deployed${version}`;
  throw new Refusal("call-failed", `${details.element} calls the process "${called}", which ${reason}.`, details);
}

/** The called process has no token left. */
async function endCall(run: Run, process: Token): Promise<void> {
  const isRejected = passesRejection(run, process) && isRejectedIn(run, process);
  await closeCall(run, process, "completed");
  handVerdictsUp(run, process);
  run.removeToken(process);
  if (isRejected) await rejectRequest(run);
  else planLeave(run, run.tokens.parentOf(process));
}

/** Whether a called process's rejection is the request's. */
export function passesRejection(run: Run, process: Token): boolean {
  const call = run.nodeOf(run.tokens.parentOf(process));
  return call.type === "callActivity" && call.rejectionEndsRequest;
}

async function closeCall(run: Run, process: Token, status: "completed" | "cancelled"): Promise<void> {
  dropWaits(run, process);
  await fireExecutionListeners(new Scope(run, process), run.modelOf(process), "end");
  if (status === "completed") passBack(run, process);
  writeRow(run, process, status);
}

/** Runs the call's `out` mappings. */
function passBack(run: Run, process: Token): void {
  const token = run.tokens.parentOf(process);
  const call = run.nodeOf(token);
  if (call.type !== "callActivity") return;
  const scope = new Scope(run, token);
  for (const { name, value, source, local } of passed(new Scope(run, process), call, call.outs, false)) {
    if (local) scope.setOnPath(name, value);
    else scope.set(name, value);
    // A parallel call must not overwrite this one's rejection, or its lack of a verdict.
    const verdict = source === undefined ? undefined : standingVerdict(process, source);
    if (verdict && verdict.verdict !== "accepted" && scope.isShared(name)) putVerdict(token, verdict, name, value);
  }
}

function writeRow(run: Run, process: Token, status: CalledInstance["status"]): void {
  const { now } = run.ports;
  run.ledger.calledInstances.set(process.id, {
    id: process.id,
    parentId: run.placeOf(run.tokens.parentOf(process)).instanceId,
    definitionId: run.placeOf(process).definitionId,
    businessKey: process.process?.businessKey ?? null,
    status,
    // Only the first write of a row sets it.
    startedAt: now,
    endedAt: status === "running" ? null : now,
  });
}
