import { timeOut } from "../approvals/deadlines.ts";
import { nextOccurrence } from "../expressions/schedule.ts";
import { resumeHeld } from "../logic/component.ts";
import { deliver, fire } from "../runtime/catching.ts";
import { enter, leave, planTake } from "../runtime/lifecycle.ts";
import { occurrenceOf, timerBody } from "../runtime/new-job.ts";
import { fromNamed } from "../runtime/parameters.ts";
import { pathEnded } from "../runtime/paths.ts";
import type { Job } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import type { Token } from "../runtime/state.ts";
import { exceed, setLimit } from "../runtime/time-limits.ts";
import { addJob, dropWaits } from "../runtime/waits.ts";

/** Does what a request's job stands for. */
export async function continueFrom(run: Run, job: Job): Promise<void> {
  if (job.kind === "event") await bringEvent(run, job);
  else await endWait(run, run.tokens.get(job.tokenId ?? ""), job);
}

async function bringEvent(run: Run, { id, tokenId, data }: Job & { kind: "event" }): Promise<void> {
  run.ledger.jobs.remove(id);
  run.hops = data.hops;
  const holder = run.tokens.find(tokenId ?? "");
  const wait = holder?.waits?.find((each) => each.id === data.subscription);
  // The thrower holds no lock on this request, which may have stopped listening in the same moment.
  if (!holder || !wait) return;
  if (wait.kind === "condition") run.conditionsDue.push({ holder, wait });
  else await deliver(run, holder, wait, fromNamed(data.values));
}

async function endWait(run: Run, token: Token, job: Job): Promise<void> {
  const node = run.nodeOf(token, job.elementId ?? "");
  dropWaits(run, token, ({ id }) => id === job.id);
  if (job.kind === "async-before") run.plan(token, () => enter(run, token));
  else if (job.kind === "async-leave") run.plan(token, () => leave(run, token));
  else if (job.kind === "async-after" && token.index !== undefined) await pathEnded(run, token);
  else if (job.kind === "async-after") {
    const flow = node.outgoing.find(({ id }) => id === job.data.flow);
    if (flow) planTake(run, flow, token);
    run.removeToken(token);
    if (!flow) await pathEnded(run, token);
  } else if (job.kind === "call") {
    run.hops = job.data.hops ?? 0;
    resumeHeld(run, token);
  }
  // One that nothing caught is an incident, and to retry that is to give the work its time again.
  else if (job.kind === "timer" && job.data.isLimit) await (job.failedAt ? setLimit : exceed)(run, token);
  else if (job.kind === "timer") {
    const { timeout } = job.data;
    const repeats = timeout || ("interrupting" in node && !node.interrupting);
    const next = repeats && nextOccurrence(occurrenceOf(job), run.ports);
    const isOpen = timeout ? await timeOut(run, token, timeout) : true;
    if (next && isOpen) addJob(run, token, node, timerBody("timer", next, timeout), next.dueAt);
    if (!timeout) await fire(run, token, node);
  }
}
