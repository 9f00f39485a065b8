import { z } from "zod";
import { actorOf, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { comment, parseInput, reference } from "../platform/input.ts";
import { findManagedProcess } from "./find.ts";

const suspending = z
  .strictObject({ processId: reference, suspended: z.boolean(), includeRequests: z.boolean(), comment })
  .refine(({ includeRequests, comment }) => comment || !includeRequests, { path: ["comment"], error: "is missing" });
export type ProcessSuspension = z.input<typeof suspending>;

/** Reaches every version, because requests run on old ones and an integration can start one by its id. */
export async function setProcessSuspended(context: Context, viewer: Viewer, input: ProcessSuspension): Promise<void> {
  const { processId, ...change } = parseInput(suspending, input);
  await findManagedProcess(context, viewer, processId);
  const versions = await context.prisma.definition.findMany({
    where: { processId, deleted: false },
    select: { id: true },
    // Pages go by the newest, so it changes last: a call that is cut short is offered again.
    orderBy: { version: "asc" },
  });
  const actor = { ...actorOf(viewer), administers: true };
  for (const { id } of versions) await context.engine.definitions.setSuspended({ ...change, definitionId: id, actor });
  if (!change.suspended)
    await context.prisma.process.updateMany({ where: { id: processId }, data: { archived: false } });
}
