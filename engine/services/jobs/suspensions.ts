import { newId } from "../../base/ids.ts";
import { newJob } from "../../runtime/new-job.ts";
import type { Job } from "../../runtime/records.ts";

/** Whether a version is suspended now, and the jobs that are to suspend or resume it. Whoever stores them gives them its id. */
export interface Suspension {
  suspended: boolean;
  jobs: Job[];
}

const suspends = (job: Job) => job.kind === "suspension" && job.data.suspended;

/**
 * To publish is no decision to resume, so a version takes over the suspension of the one before it. `activeFrom` only
 * adds to that. Jobs are copied, not moved: the old version still has its requests, and can be started by its id.
 */
export function suspensionAfter(previous: Suspension, activeFrom: Date | undefined, now: Date): Suspension {
  const jobs = previous.jobs.map((job) => ({ ...job, id: newId() })).sort((a, b) => +a.dueAt - +b.dueAt);
  if (!activeFrom) return { suspended: previous.suspended, jobs };
  const last = jobs.findLast(({ dueAt }) => dueAt <= activeFrom);
  const staysSuspended = last ? suspends(last) : previous.suspended;
  const activation = newJob({ kind: "suspension", data: { suspended: false, includeRequests: false } }, now, {
    definitionId: "",
    dueAt: activeFrom,
  });
  const later = jobs.filter(({ dueAt }) => dueAt > activeFrom);
  return { suspended: true, jobs: staysSuspended ? later : [activation, ...later] };
}
