import { timerBody } from "../jobs/new-job.ts";
import type { BoundaryEvent, CatchEvent, FlowNode } from "../model/graph.ts";
import { cancelToken } from "../runtime/cancel.ts";
import { withVerdict } from "../runtime/carried.ts";
import { planEnter, planLeave } from "../runtime/lifecycle.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import type { Token } from "../runtime/state.ts";
import { addJob } from "../runtime/waits.ts";
import { scheduleOf } from "../time/timer.ts";

/** Makes a token wait for an event: its own, or one on its boundary. An error needs no waiting for. */
export function listenFor(run: Run, token: Token, event: CatchEvent | BoundaryEvent): void {
  const { trigger } = event;
  if (trigger.kind !== "timer") return;
  const scope = new Scope(run, token);
  const first = scheduleOf(trigger, (expression, convert) => scope.read(expression, event, convert), run.ports);
  if (first) addJob(run, token, event, timerBody("timer", first), first.dueAt);
  // A cycle that is over would hold its own token for ever.
  else if (event.type === "intermediateCatchEvent") planLeave(run, token);
}

/** The event that `token` waited for has happened. Returns the token that goes on from it. */
export async function fire(run: Run, token: Token, event: FlowNode): Promise<Token> {
  if (event.type !== "boundaryEvent") {
    planLeave(run, token);
    return token;
  }
  let { carried } = token;
  if (token.roundId) {
    // This path has no verdict, and must not read an earlier step's `nextSeqId` as one.
    const { step, number } = await run.ledger.round(token.roundId);
    carried = withVerdict(carried, { step, round: number, verdict: null, nextSeqId: "" });
  }
  if (event.interrupting) await cancelToken(run, token, "cancelled");
  const next = run.addToken({ parentId: token.parentId, elementId: event.id, carried });
  planEnter(run, next);
  return next;
}
