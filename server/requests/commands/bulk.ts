import { z } from "zod";
import { isRefusal, type Refusal } from "../../../engine/base/refusal.ts";
import type { Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { comment, parseInput, reference } from "../../platform/input.ts";
import { decideTask } from "./tasks.ts";

export const mostApproved = 200;

export const bulkApproval = z.strictObject({
  /** `revision` is that of the data as the list showed it. */
  tasks: z
    .array(z.strictObject({ id: reference, revision: z.int32().min(0).nullish() }))
    .min(1)
    .max(mostApproved),
  comment,
});

export interface BulkResult {
  id: string;
  /** Why nothing was done for this id. */
  skipped?: Pick<Refusal, "code" | "message" | "details">;
}

/** Each approval is a decision of its own, so one that is refused holds up no other. None is ever an override. */
export async function approveMany(
  context: Context,
  viewer: Viewer,
  input: z.input<typeof bulkApproval>,
): Promise<BulkResult[]> {
  const { tasks, comment } = parseInput(bulkApproval, input);
  const results: BulkResult[] = [];
  for (const { id, revision } of tasks) {
    try {
      await decideTask(context, viewer, { taskId: id, action: "approve", override: false, revision, comment });
      results.push({ id });
    } catch (error) {
      if (!isRefusal(error)) throw error;
      results.push({ id, skipped: { code: error.code, message: error.message, details: error.details } });
    }
  }
  return results;
}

export type Approving = z.input<typeof bulkApproval>;

export type RowResult = BulkResult & { isWithdrawn: boolean };

/** Approves rows of the inbox. The engine only says that a task is closed, and its holder wants to know why. */
export async function approveRows(context: Context, viewer: Viewer, input: Approving): Promise<RowResult[]> {
  const results = await approveMany(context, viewer, input);
  // Only someone whose task it was is told that it is closed.
  const closed = results.filter(({ skipped }) => skipped?.code === "task-closed").map(({ id }) => id);
  const withdrawn = await context.sql<{ id: string }[]>`select task.id from task join instance on instance.id = root_id
    where task.id = any(${closed}::text[]) and status = 'withdrawn'`;
  return results.map((result) => ({ ...result, isWithdrawn: withdrawn.some(({ id }) => id === result.id) }));
}
