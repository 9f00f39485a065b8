import { isRefusal, messageOf } from "../../base/refusal.ts";
import { storableText } from "../../base/value.ts";
import { type Moment, toDate } from "../../expressions/calendar.ts";
import { type RetryCycle, toRetryCycle } from "../../expressions/retry-cycle.ts";
import { asyncOf } from "../../runtime/lifecycle.ts";
import { mostDetails } from "../../runtime/new-job.ts";
import type { Job } from "../../runtime/records.ts";
import type { Run } from "../../runtime/run.ts";
import { Scope } from "../../runtime/scope.ts";
import { stoppedItsNode } from "./isolation.ts";

/** The error code of a failure that is an incident at once. */
export const commitUnknown = "commit-unknown";

export function retryCycleOf(run: Run, job: Job): RetryCycle {
  if (job.kind === "timer" && job.data.isLimit) return { attempts: 1, waits: [] };
  const token = run.tokens.get(job.tokenId ?? "");
  const node = run.nodeOf(token, job.elementId ?? "");
  const { retryCycle } = node.id === token.elementId ? asyncOf(run, token) : node.async;
  try {
    if (retryCycle) return new Scope(run, token).read(retryCycle, node, toRetryCycle);
  } catch (error) {
    // The job's own error is the one to report, so a cycle that cannot be read gives way to the default.
    if (!isRefusal(error)) throw error;
  }
  return { waits: [run.modelOf(token).dialect.retryWait] };
}

/** The job as an incident, because its nodes did not outlive it. */
export function givenUp(job: Job, now: Date): Job {
  const isScheduled = job.kind === "event" && "subscription" in job.data;
  const error = stoppedItsNode(isScheduled ? "this start, or an earlier one by the same trigger" : "this job");
  return { ...job, retries: 0, dueAt: now, error, errorDetails: error, failedAt: now };
}

/** The job after one more failed attempt. */
export function failed(job: Job, error: unknown, { attempts, waits }: RetryCycle, moment: Moment): Job {
  // The cycle's count is taken at the first failure. After that the job's own stands, which an operator may have set.
  const left = Math.max(0, (job.failedAt ? job.retries : (attempts ?? job.retries)) - 1);
  const isFinal = isRefusal(error) && (error.details.errorCode === commitUnknown || error.details.isPermanent);
  const retries = isFinal ? 0 : left;
  const wait = retries ? waits[Math.max(0, waits.length - retries)] : undefined;
  const cause = isRefusal(error) && error.cause ? error.cause : error;
  return {
    ...job,
    retries,
    dueAt: wait ? toDate(wait, moment) : moment.now,
    error: storableText(messageOf(error), 2000),
    errorDetails: storableText((cause instanceof Error && cause.stack) || messageOf(cause), mostDetails),
    failedAt: moment.now,
  };
}
