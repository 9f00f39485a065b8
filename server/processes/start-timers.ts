import { z } from "zod";
import { retryWork } from "../monitoring/retry.ts";
import { requireManager, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { parseInput, reason, reference } from "../platform/input.ts";
import { findManagedProcess } from "./find.ts";

/** The next start by each timer of a version. One that has failed for good starts nothing until it is retried. */
export async function startTimersOf({ prisma }: Context, definitionId: string) {
  const jobs = await prisma.job.findMany({ where: { definitionId, kind: "start-timer" }, orderBy: { dueAt: "asc" } });
  return jobs.map(({ id, dueAt, retries, error }) => ({ id, dueAt, error, failed: retries === 0 }));
}

const retrying = z.strictObject({ processId: reference, reason });
export type RetryingStart = z.input<typeof retrying>;

export async function retryStart(context: Context, viewer: Viewer, input: RetryingStart): Promise<void> {
  requireManager(viewer);
  const { processId, reason } = parseInput(retrying, input);
  const { definition } = await findManagedProcess(context, viewer, processId);
  for (const { id, failed } of await startTimersOf(context, definition.id))
    if (failed) await retryWork(context, viewer, id, reason);
}
