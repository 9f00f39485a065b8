import { type ProcessModel, startsOf } from "../model/graph.ts";
import type { Job } from "../runtime/records.ts";
import type { Moment } from "../time/calendar.ts";
import { scheduleOf, withoutVariables } from "../time/timer.ts";
import { newJob, timerBody } from "./new-job.ts";

/** The first job of each timer start event. Only a process's newest version has any. */
export function startTimersOf(model: ProcessModel, definitionId: string, moment: Moment): Job[] {
  if (!model.executable) return [];
  return startsOf(model).flatMap((node) => {
    if (node.trigger?.kind !== "timer") return [];
    const first = scheduleOf(node.trigger, withoutVariables, moment);
    return first
      ? newJob(timerBody("start-timer", first), moment.now, { definitionId, elementId: node.id, dueAt: first.dueAt })
      : [];
  });
}
