import { actorOf, requireManager, type Viewer } from "../access.ts";
import type { Context } from "../context.ts";
import { findManagedProcess } from "./find.ts";

/** The next start by each timer of a version. One that has failed for good starts nothing until it is retried. */
export async function startTimersOf({ prisma }: Context, definitionId: string) {
  const jobs = await prisma.job.findMany({ where: { definitionId, kind: "start-timer" }, orderBy: { dueAt: "asc" } });
  return jobs.map(({ id, dueAt, retries, error }) => ({ id, dueAt, error, failed: retries === 0 }));
}

export async function retryStart(context: Context, viewer: Viewer, processId: string): Promise<void> {
  requireManager(viewer);
  const { definition } = await findManagedProcess(context, viewer, processId);
  for (const { id, failed } of await startTimersOf(context, definition.id))
    if (failed) await context.jobs.change({ jobId: id, retries: 1, actor: actorOf(viewer) });
}
