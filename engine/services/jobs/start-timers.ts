import type { Moment } from "../../expressions/calendar.ts";
import { type Occurrence, skipPast } from "../../expressions/schedule.ts";
import { type ProcessModel, startsOf } from "../../model/graph.ts";
import { scheduleOf, withoutVariables } from "../../model/timer.ts";
import type { Timer } from "../../model/triggers.ts";
import { newJob, timerBody } from "../../runtime/new-job.ts";
import type { Job } from "../../runtime/records.ts";
import type { Definition } from "../../store/definitions.ts";

/** The first job of each timer start event. Only a process's newest version has any. */
export function startTimersOf(model: ProcessModel, definitionId: string, moment: Moment): Job[] {
  return jobsOf(model, definitionId, moment.now, (timer) => scheduleOf(timer, withoutVariables, moment));
}

/** For a version that is the newest again. What has passed of its schedule has had its request, from it or a later one. */
export function resumedStartTimersOf(model: ProcessModel, definition: Definition, moment: Moment): Job[] {
  return jobsOf(model, definition.definitionId, moment.now, (timer) => {
    const first = scheduleOf(timer, withoutVariables, { ...moment, now: definition.scheduledFrom });
    return first && skipPast(first, moment);
  });
}

function jobsOf(
  model: ProcessModel,
  definitionId: string,
  now: Date,
  nextOf: (timer: Timer) => Occurrence | undefined,
) {
  if (!model.executable) return [];
  return startsOf(model).flatMap(({ id: elementId, trigger }) => {
    const next = trigger?.kind === "timer" && nextOf(trigger);
    return next ? newJob(timerBody("start-timer", next), now, { definitionId, elementId, dueAt: next.dueAt }) : [];
  });
}
