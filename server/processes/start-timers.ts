import type { Context } from "../platform/context.ts";

/** The next start by each timer of a version. One that has failed for good starts nothing until it is retried. */
export async function startTimersOf({ prisma }: Context, definitionId: string) {
  const jobs = await prisma.job.findMany({ where: { definitionId, kind: "start-timer" }, orderBy: { dueAt: "asc" } });
  return jobs.map(({ id, dueAt, retries, error }) => ({ id, dueAt, error, failed: retries === 0 }));
}
