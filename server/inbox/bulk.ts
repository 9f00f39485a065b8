import type { z } from "zod";
import type { Viewer } from "../access.ts";
import type { Context } from "../context.ts";
import { approveMany, type BulkResult, type bulkApproval } from "../requests/bulk.ts";

export type Approving = z.input<typeof bulkApproval>;

export type RowResult = BulkResult & { isWithdrawn: boolean };

/** Approves rows of the inbox. The engine only says that a task is closed, and its holder wants to know why. */
export async function approveRows(context: Context, viewer: Viewer, input: Approving): Promise<RowResult[]> {
  const results = await approveMany(context, viewer, input);
  // Only someone whose task it was is told that it is closed.
  const closed = results.filter(({ skipped }) => skipped?.code === "task-closed").map(({ id }) => id);
  const where = { id: { in: closed }, root: { status: "withdrawn" } };
  const withdrawn = await context.prisma.task.findMany({ where, select: { id: true } });
  return results.map((result) => ({ ...result, isWithdrawn: withdrawn.some(({ id }) => id === result.id) }));
}
