import { fire } from "../elements/catch-event.ts";
import { occurrenceOf, timerBody } from "../jobs/new-job.ts";
import type { Async } from "../model/graph.ts";
import { nextOccurrence } from "../time/schedule.ts";
import { enter, leave, planTake, settle } from "./lifecycle.ts";
import type { Job } from "./records.ts";
import type { Run } from "./run.ts";
import type { Token } from "./state.ts";
import { addJob, dropWaits } from "./waits.ts";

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
  const handedDown = run.model.dialect.asyncHoldsEachInstance && whole.before;
  if (token.index === undefined) return { ...whole, before: whole.before && !handedDown };
  // An instance takes no flow, so it has only one place to stop on its way out.
  return { before: each.before || handedDown, leave: each.leave || each.after, after: false, retryCycle };
}

/** Does what a request's job stands for. */
export async function continueFrom(run: Run, job: Job): Promise<void> {
  const token = run.tokens.get(job.tokenId ?? "");
  const node = run.nodeOf({ elementId: job.elementId ?? "" });
  dropWaits(run, token, ({ id }) => id === job.id);
  if (job.kind === "async-before") run.plan(token, () => enter(run, token));
  else if (job.kind === "async-leave") run.plan(token, () => leave(run, token));
  else if (job.kind === "async-after") {
    const flow = node.outgoing.find(({ id }) => id === job.data.flow);
    run.removeToken(token);
    if (flow) planTake(run, flow, token);
  } else if (job.kind === "timer") {
    const repeats = node.type === "boundaryEvent" && !node.interrupting;
    const next = repeats && nextOccurrence(occurrenceOf(job), run.ports);
    if (next) addJob(run, token, node, timerBody("timer", next), next.dueAt);
    await fire(run, token, node);
  }
  await settle(run);
}
