import { openRound } from "../approvals/open-round.ts";
import { behaviourOf } from "../commands/behaviours.ts";
import { asyncOf } from "../commands/continue-job.ts";
import { listenFor } from "../elements/catch-event.ts";
import { rememberFinished } from "../elements/compensation.ts";
import { completeInstance, enterLoop } from "../elements/multi-instance.ts";
import { noteSkipped } from "../logic/component.ts";
import { kindOf } from "../model/element-kind.ts";
import { componentOf, type FlowNode, type SequenceFlow } from "../model/graph.ts";
import { linkTarget } from "../model/paths.ts";
import { fireConditions } from "./conditions.ts";
import { fireExecutionListeners } from "./listeners.ts";
import { applyInputs, applyOutputs } from "./parameters.ts";
import { carriedBy } from "./path-verdicts.ts";
import { follow, pathEnded } from "./paths.ts";
import type { Run } from "./run.ts";
import { Scope } from "./scope.ts";
import { flowsOutOf, isSkipped } from "./sequence-flows.ts";
import type { Token } from "./state.ts";
import { runsOutOfTime, setLimit } from "./time-limits.ts";
import { cutLoop, markTrail, markWritten } from "./visits.ts";
import { addJob, dropWaits } from "./waits.ts";

// A token is made for each visit to a node. It enters (inputs, start listeners, boundary events, then the node's
// behaviour), may wait, and leaves (end listeners, outputs, then a new token on each flow taken). Each of those is a move
// on the run's agenda. Where the model says `async`, the token stops between two moves, and a job makes the next.

const hasPolicy = (node: FlowNode) => node.type === "userTask" && Boolean(node.countersign);

/** A multi-instance activity as a whole. The work is done by its instances, or by its seats. */
const isBody = (token: Token, node: FlowNode) => Boolean(node.multiInstance) && token.index === undefined;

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
  const loop = isBody(token, node) && !hasPolicy(node) ? node.multiInstance : undefined;
  token.entered = true;
  if (node.type === "userTask") {
    token.carriedIn = token.carried;
    cutLoop(run, token);
  }
  const kind = loop ? "multiInstanceBody" : kindOf(node);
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

  const component = componentOf(node);
  // A single component keeps its own time, which starts with each attempt.
  if (node.timeoutMs && token.index === undefined && (loop || !component)) setLimit(run, token);
  if (loop) await enterLoop(run, token, loop);
  else if (isSkipped(scope, node)) {
    if (component) await noteSkipped(run, token, component);
    planLeave(run, Object.assign(token, { skipped: true }));
  } else if (node.type === "userTask" && node.countersign) await openRound(run, token, node);
  else await behaviourOf(node)(run, token, node);
}

export function planLeave(run: Run, token: Token): void {
  markWritten(run, token);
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
  const scope = new Scope(run, token);
  if (token.gathered) {
    Object.assign(token, { carried: carriedBy(token), gathered: undefined });
    scope.storeCarried();
  }
  markTrail(token, node);
  if (token.index !== undefined) return completeInstance(run, token);
  const model = run.modelOf(token);
  const chosenEarly = model.dialect.flowsBeforeEndListeners ? flowsOutOf(scope, node) : undefined;
  await finish(scope, node);
  const flows = chosenEarly ?? flowsOutOf(scope, node);
  rememberFinished(scope, node);
  run.record({ type: "element-left", element: node.id, token: token.id }, token);

  const link = linkTarget(model, node);
  const isHeld = !link && asyncOf(run, token).after;
  if (link) planEnter(run, follow(run, token, link));
  else if (!isHeld) for (const flow of flows) planTake(run, flow, token);
  else {
    for (const flow of flows.length ? flows : [undefined]) {
      addJob(run, follow(run, token, node), node, { kind: "async-after", data: { flow: flow?.id } });
    }
  }
  run.removeToken(token);
  if (!link && !isHeld && !flows.length) await pathEnded(run, token);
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
