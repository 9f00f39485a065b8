import { kindOf } from "../model/element-kind.ts";
import type { Async, FlowNode, SequenceFlow } from "../model/graph.ts";
import { behaviourOf } from "./behaviour.ts";
import { listenFor } from "./catching.ts";
import { fireConditions, noteConditionsPassed } from "./conditions.ts";
import { carryOpenVerdict, doubtChoice, isUnreadChoice } from "./doubts.ts";
import { rememberFinished } from "./finished.ts";
import { fireExecutionListeners } from "./listeners.ts";
import { applyInputs, applyOutputs } from "./parameters.ts";
import { verdictsOnPath } from "./path-verdicts.ts";
import { follow, pathEnded } from "./paths.ts";
import { noteComponent, noteFlows } from "./readings.ts";
import { passEntry } from "./route.ts";
import type { Run } from "./run.ts";
import { Scope } from "./scope.ts";
import { flowsOutOf, isSkipped } from "./sequence-flows.ts";
import type { Token } from "./state.ts";
import { runsOutOfTime, setLimit } from "./time-limits.ts";
import { beginVisit, endVisit } from "./visits.ts";
import { addJob, dropWaits } from "./waits.ts";
import { markWritten } from "./written.ts";

// A token is made for each visit to a node. It enters (inputs, start listeners, boundary events, then the node's
// behaviour), may wait, and leaves (end listeners, outputs, then a new token on each flow taken). Each of those is a move
// on the run's agenda. Where the model says `async`, the token stops between two moves, and a job makes the next.

/** A multi-instance activity as a whole. The work is done by its instances, or by its seats. */
export const isBody = (token: Token, node: FlowNode) => Boolean(node.multiInstance) && token.index === undefined;

async function notify(scope: Scope, node: FlowNode, event: "start" | "end"): Promise<void> {
  const { run, token } = scope;
  if (!node.executionListeners.length) return;
  const isSilent = !run.modelOf(token).dialect.listenersOnLoopAsWhole || (event === "end" && token.loop?.total === 0);
  if (!(isBody(token, node) && isSilent)) await fireExecutionListeners(scope, node, event);
}

export function planEnter(run: Run, token: Token): void {
  run.plan(token, () =>
    asyncOf(run, token).before
      ? addJob(run, token, run.nodeOf(token), { kind: "async-before", data: {} })
      : enter(run, token),
  );
}

export async function enter(run: Run, token: Token): Promise<void> {
  if (run.hasTimeLimits && (await runsOutOfTime(run, token))) return;
  const node = run.nodeOf(token);
  const scope = new Scope(run, token);
  const behaviour = behaviourOf(run, token);
  passEntry(run, token, node);
  if (isInQuestion(run) && (await run.ports.behaviours.turnsAway(run, token, node))) return;
  token.entered = true;
  beginVisit(run, token, node);
  const kind = behaviour.isLoop ? "multiInstanceBody" : kindOf(node);
  run.record(
    {
      type: "element-entered",
      element: node.id,
      token: token.id,
      kind,
      name: node.name,
      parent: token.parentId ?? undefined,
    },
    token,
  );
  if (!isBody(token, node)) applyInputs(scope, node);
  await notify(scope, node, "start");
  if (token.index === undefined) for (const boundary of node.boundaries) listenFor(run, token, boundary);
  // A condition that already holds interrupts before any work is handed out.
  if (run.conditionsDue.length) await fireConditions(run);
  if (!run.tokens.isLive(token)) return;

  if (node.timeoutMs && token.index === undefined && !behaviour.keepsOwnTime) setLimit(run, token);
  if (behaviour.isLoop || !isSkipped(scope, node)) {
    if (!behaviour.isLoop) noteComponent(scope, node);
    return (behaviour.enter ?? planLeave)(run, token, node);
  }
  await behaviour.skip?.(run, token, node);
  token.skipped = true;
  planLeave(run, token);
}

const isInQuestion = ({ waypoints, instance }: Run) =>
  waypoints.mayBeOutdated || instance.state.steps.some(({ unheeded }) => unheeded);

export function planLeave(run: Run, token: Token): void {
  noteConditionsPassed(run, token);
  markWritten(run, token);
  carryOpenVerdict(run, token);
  // At once, so that nothing interrupts finished work. A conditional boundary event still sees the values it ended with.
  dropWaits(
    run,
    token,
    ({ kind, elementId }) => kind !== "condition" || run.nodeOf(token, elementId).type !== "boundaryEvent",
  );
  run.plan(token, () => {
    dropWaits(run, token);
    return asyncOf(run, token).leave
      ? addJob(run, token, run.nodeOf(token), { kind: "async-leave", data: {} })
      : leave(run, token);
  });
}

/** What ends a visit, whether its work was done or not. */
export async function finish(scope: Scope, node: FlowNode): Promise<void> {
  await notify(scope, node, "end");
  if (!isBody(scope.token, node) && !scope.run.skipsListeners) applyOutputs(scope, node);
}

export async function leave(run: Run, token: Token): Promise<void> {
  const node = run.nodeOf(token);
  if (token.innerVerdicts) {
    Object.assign(token, { verdicts: verdictsOnPath(token), innerVerdicts: undefined });
    new Scope(run, token).storeVerdicts();
  }
  endVisit(token, node);
  await (behaviourOf(run, token).leave ?? takeFlows)(run, token, node);
}

/** The usual way out of a node. */
export async function takeFlows(run: Run, token: Token, node: FlowNode): Promise<void> {
  const scope = new Scope(run, token);
  const chosenEarly = run.modelOf(token).dialect.flowsBeforeEndListeners ? chooseFlows(scope, node) : undefined;
  await finish(scope, node);
  const choice = chosenEarly ?? chooseFlows(scope, node);
  rememberFinished(scope, node);
  run.record({ type: "element-left", element: node.id, token: token.id }, token);
  await goOn(run, token, node, choice);
}

/** For a token that has been put back to behind a node's work. */
export function takeFlowsAgain(run: Run, token: Token): void {
  const node = run.nodeOf(token);
  run.plan(token, () => goOn(run, token, node, chooseFlows(new Scope(run, token), node)));
}

function chooseFlows(scope: Scope, node: FlowNode) {
  const flows = flowsOutOf(scope, node);
  return { flows, isUnread: isUnreadChoice(scope, node, flows), note: noteFlows(scope, node, flows) };
}

async function goOn(run: Run, token: Token, node: FlowNode, { flows, isUnread, note }: ReturnType<typeof chooseFlows>) {
  note();
  if (isUnread) doubtChoice(run, token, node);
  const isHeld = asyncOf(run, token).after;
  if (isHeld) {
    for (const flow of flows.length ? flows : [undefined])
      addJob(run, follow(run, token, node), node, { kind: "async-after", data: { flow: flow?.id } });
  } else for (const flow of flows) planTake(run, flow, token);
  run.removeToken(token);
  if (!isHeld && !flows.length) await pathEnded(run, token);
}

export function planTake(run: Run, flow: SequenceFlow, from: Token): void {
  const token = follow(run, from, flow.target);
  token.via = flow.id;
  run.plan(token, async () => {
    run.record({ type: "flow-taken", element: flow.id }, token);
    if (flow.executionListeners.length) {
      const scope = new Scope(run, token);
      for (const event of ["start", "take", "end"] as const) await fireExecutionListeners(scope, flow, event);
    }
    planEnter(run, token);
  });
}

/** Where this token stops. In a multi-instance activity, some stops hold the whole and some each instance. */
export function asyncOf(run: Run, token: Token): Async {
  const node = run.nodeOf(token);
  const each = node.multiInstance?.async;
  if (!each) return node.async;
  const whole = node.async;
  const retryCycle = each.retryCycle ?? whole.retryCycle;
  // A step with a policy is one token.
  if (node.type === "userTask" && node.countersign) {
    return {
      before: whole.before || each.before,
      leave: whole.leave || each.leave,
      after: whole.after || each.after,
      retryCycle,
    };
  }
  const handedDown = run.modelOf(token).dialect.asyncHoldsEachInstance && whole.before;
  if (token.index === undefined) return { ...whole, before: whole.before && !handedDown };
  return { ...each, before: each.before || handedDown, retryCycle };
}
