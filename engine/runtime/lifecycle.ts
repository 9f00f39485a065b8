import { openRound } from "../countersign/open-round.ts";
import { listenFor } from "../elements/catch-event.ts";
import { behaviourOf } from "../elements/index.ts";
import { completeInstance, enterLoop } from "../elements/multi-instance.ts";
import { kindOf } from "../model/element-kind.ts";
import type { SequenceFlow } from "../model/graph.ts";
import { asyncOf } from "./continuation.ts";
import { flowsOutOf } from "./flows.ts";
import { fireExecutionListeners } from "./listeners.ts";
import type { RequestStatus } from "./records.ts";
import type { Run } from "./run.ts";
import { Scope } from "./scope.ts";
import type { Token, Verdict } from "./state.ts";
import { addJob, dropWaits } from "./waits.ts";

// A token is made for each visit to a node. It enters (start listeners, boundary events, then the node's behaviour), may
// wait, and leaves (end listeners, then a new token on each flow taken). Each of those is a move on the run's agenda.
// Where the model says `async`, the token stops between two moves, and a job makes the next.

export function planEnter(run: Run, token: Token): void {
  const node = run.nodeOf(token);
  run.plan(token, async () =>
    asyncOf(run, token).before ? addJob(run, token, node, { kind: "async-before", data: {} }) : enter(run, token),
  );
}

export async function enter(run: Run, token: Token): Promise<void> {
  const node = run.nodeOf(token);
  const isPolicy = node.type === "userTask" && node.countersign;
  const isWhole = token.index === undefined;
  token.entered = true;
  run.record({
    type: "element-entered",
    element: node.id,
    token: token.id,
    kind: node.multiInstance && isWhole && !isPolicy ? "multiInstanceBody" : kindOf(node),
    name: node.name,
    parent: token.parentId ?? undefined,
  });
  await fireExecutionListeners(new Scope(run, token), node, "start");
  if (isWhole) for (const boundary of node.boundaries) listenFor(run, token, boundary);
  if (isPolicy) await openRound(run, token, node);
  else if (node.multiInstance && isWhole) enterLoop(run, token, node.multiInstance);
  else await behaviourOf(node)(run, token, node);
}

export function planLeave(run: Run, token: Token): void {
  // At once, so that no timer interrupts finished work while it waits for a job.
  dropWaits(run, token);
  const node = run.nodeOf(token);
  run.plan(token, async () =>
    asyncOf(run, token).leave ? addJob(run, token, node, { kind: "async-leave", data: {} }) : leave(run, token),
  );
}

export async function leave(run: Run, token: Token): Promise<void> {
  if (token.index !== undefined) return completeInstance(run, token);
  const node = run.nodeOf(token);
  const scope = new Scope(run, token);
  const chosenEarly = run.model.dialect.flowsBeforeEndListeners ? flowsOutOf(scope, node) : undefined;
  await fireExecutionListeners(scope, node, "end");
  const flows = chosenEarly ?? flowsOutOf(scope, node);
  run.record({ type: "element-left", element: node.id, token: token.id });
  run.removeToken(token);
  if (!asyncOf(run, token).after) for (const flow of flows) planTake(run, flow, token);
  else {
    for (const flow of flows.length ? flows : [undefined]) {
      const held = run.addToken({ parentId: token.parentId, elementId: node.id, carried: token.carried });
      addJob(run, held, node, { kind: "async-after", data: { flow: flow?.id } });
    }
  }
}

export function planTake(run: Run, flow: SequenceFlow, { parentId, carried }: Token): void {
  const token = run.addToken({ parentId, elementId: flow.target.id, carried });
  run.plan(token, async () => {
    run.record({ type: "flow-taken", element: flow.id });
    if (flow.executionListeners.length) {
      const scope = new Scope(run, token);
      for (const event of ["start", "take", "end"] as const) await fireExecutionListeners(scope, flow, event);
    }
    planEnter(run, token);
  });
}

/** Runs until every token waits, and ends the request if none is left. */
export async function settle(run: Run): Promise<void> {
  await run.drain();
  if (run.instance.status === "running" && !run.tokens.childrenOf(null).length) await endRequest(run, finalStatus(run));
}

export async function endRequest(run: Run, status: RequestStatus, comment?: string): Promise<void> {
  await fireExecutionListeners(new Scope(run), run.model, "end");
  Object.assign(run.instance, { status, endedAt: run.ports.now });
  run.record({ type: "request-ended", status, comment });
}

function finalStatus({ instance: { state } }: Run): RequestStatus {
  const isRejected = state.steps.some(({ verdict }) => verdict === "rejected");
  const isApproved = state.steps.length > 0 && state.steps.every(({ verdict }) => verdict === "accepted");
  const status = state.outcome ?? (isRejected ? "rejected" : isApproved ? "approved" : "completed");
  return status === "approved" && state.brokenOff ? "completed" : status;
}

/** Starts a step's next round, which clears its verdict, and returns the round's number. */
export function beginRound({ instance: { state } }: Run, step: string): number {
  const round = (state.steps.find((each) => each.step === step)?.round ?? 0) + 1;
  state.steps = [...state.steps.filter((each) => each.step !== step), { step, round, verdict: null }];
  return round;
}

export function recordVerdict({ instance: { state } }: Run, step: string, verdict: Verdict): void {
  for (const each of state.steps) if (each.step === step) each.verdict = verdict;
}
