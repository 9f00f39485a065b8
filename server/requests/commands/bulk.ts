import type { Fragment } from "postgres";
import { z } from "zod";
import { isRefusal, type Refusal } from "../../../engine/base/refusal.ts";
import { engineSql } from "../../../engine/host.ts";
import type { Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { comment, parseInput, reference } from "../../platform/input.ts";
import { tasksIn } from "../lists/conditions.ts";
import { isToDo } from "../lists/to-do.ts";
import { withNames } from "../refusal-names.ts";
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

export const skipReasons = [
  "withdrawn",
  "cancelled",
  "returned",
  "resent",
  "changed",
  "decided",
  "not-needed",
] as const;

export interface BulkResult {
  id: string;
  /** Why nothing was done for this id. */
  skipped?: Pick<Refusal, "code" | "message" | "details">;
  /** What has happened since, where the engine only says that the task is closed or its data has changed. */
  reason?: (typeof skipReasons)[number];
  /** The request waits for the viewer again, or still. */
  asksAgain?: boolean;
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
      const { code, message, details } = viewer.language
        ? await withNames(context, viewer, error, { taskId: id })
        : error;
      results.push({ id, skipped: { code, message, details } });
    }
  }
  // Only someone whose task it was gets one of these refusals.
  const overtaken = results.filter(
    ({ skipped }) => skipped?.code === "task-closed" || skipped?.code === "stale-revision",
  );
  const reasons = overtaken.length ? await reasonsFor(context, viewer, overtaken) : [];
  return results.map((result) => ({ ...result, ...reasons.find(({ id }) => id === result.id) }));
}

function reasonsFor({ sql }: Context, viewer: Viewer, results: BulkResult[]) {
  const anyTask = (condition: Fragment) => sql`exists (select from ${tasksIn(sql)} where ${condition})`;
  const stillAsks = anyTask(sql`case when state = 'open' then ${isToDo(sql, viewer)} end`);
  return sql<BulkResult[]>`
    select own.id, ${stillAsks} as "asksAgain", case
      when status in ('withdrawn', 'cancelled') then status
      when own.state in ('open', 'outdated') then 'changed'
      when ${sql.unsafe(engineSql.isReturned)} and not ${stillAsks} then 'returned'
      when ${anyTask(sql`state = 'returned' and closed_at >= own.closed_at`)} then 'resent'
      when own.actor is not null or own.automatic is not null then 'decided'
      when own.state = 'cancelled' and own.revision < ${sql.unsafe(engineSql.revision)} and status = 'running' then 'changed'
      else 'not-needed' end as reason
    from task own join instance on instance.id = own.root_id where own.id = any(${results.map(({ id }) => id)}::text[])`;
}
