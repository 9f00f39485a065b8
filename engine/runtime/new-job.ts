import { newId } from "../base/ids.ts";
import type { Occurrence } from "../expressions/schedule.ts";
import type { Job, JobBody, Timeout } from "./records.ts";

export const defaultAttempts = 3;

type Placing = Pick<Job, "definitionId" | "dueAt"> &
  Partial<Pick<Job, "instanceId" | "tokenId" | "elementId" | "priority">>;

export function newJob(body: JobBody, now: Date, placing: Placing): Job {
  return {
    id: newId(),
    instanceId: null,
    tokenId: null,
    elementId: null,
    priority: "0",
    ...placing,
    ...body,
    createdAt: now,
    retries: defaultAttempts,
    error: null,
    errorDetails: null,
    failedAt: null,
  };
}

export type TimerBody = Extract<JobBody, { data: { planned: string } }>;

export function timerBody(kind: TimerBody["kind"], { dueAt, cycle }: Occurrence, timeout?: Timeout): JobBody {
  return { kind, data: { planned: dueAt.toISOString(), cycle, timeout } };
}

export function occurrenceOf({ data }: TimerBody): Occurrence {
  return { dueAt: new Date(data.planned), cycle: data.cycle };
}

export const mostDetails = 100_000;

export const defaultLeaseMs = 15_000;
