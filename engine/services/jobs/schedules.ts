import { nextOccurrence } from "../../expressions/schedule.ts";
import { occurrenceOf, type TimerBody, timerBody } from "../../runtime/new-job.ts";
import { insertOccurrence, moveSchedule, removeTrigger } from "../../store/flow-triggers.ts";
import { requireLease, type StoredJob } from "../../store/jobs.ts";
import type { Dependencies } from "../dependencies.ts";
import { mostUnfinished } from "./isolation.ts";
import { jobsChannel } from "./wakeups.ts";

/** One transaction orders this occurrence's start and moves on to the next. A schedule with none left is removed. */
export async function fireSchedule(dependencies: Dependencies, job: StoredJob & TimerBody): Promise<void> {
  const { sql, clock, timeZone, wakeups } = dependencies;
  const now = clock.now();
  const next = nextOccurrence(occurrenceOf(job), { now, timeZone });
  await sql.batch([
    requireLease(sql, job),
    insertOccurrence(sql, job.id, now, mostUnfinished),
    ...(next
      ? [moveSchedule(sql, { id: job.id, dueAt: next.dueAt, ...timerBody("schedule", next) })]
      : removeTrigger(sql, job.id)),
  ]);
  wakeups.announce(jobsChannel);
}
