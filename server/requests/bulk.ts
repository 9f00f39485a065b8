import { z } from "zod";
import { isRefusal, type Refusal } from "../../engine/refusal.ts";
import type { Viewer } from "../access.ts";
import type { Context } from "../context.ts";
import { comment, parseInput, reference } from "../input.ts";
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
  /** Absent if it was approved. */
  skipped?: Pick<Refusal, "code" | "message" | "details">;
}

/** Each is a decision of its own, so one that is refused holds up no other. None is ever an override. */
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
