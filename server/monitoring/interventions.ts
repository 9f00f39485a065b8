import { z } from "zod";
import { isRefusal, Refusal } from "../../engine/base/refusal.ts";
import { actorOf, requireManaged, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { formValues, parseInput, reason, reference } from "../platform/input.ts";
import type { Receipt } from "../platform/receipts.ts";
import { performTaskAction } from "../requests/commands/actions.ts";
import type { BulkResult } from "../requests/commands/bulk.ts";
import { type ChangeResult, changeResultOf } from "../requests/commands/changes.ts";
import { withNames } from "../requests/refusal-names.ts";
import { retryWork } from "./retry.ts";

const mostIds = 200;

/** `ids` are of work for a retry, of tasks for a reassignment, and otherwise of requests. */
const common = { ids: z.array(reference).min(1).max(mostIds), reason };

export const intervention = z.discriminatedUnion("action", [
  z.strictObject({ action: z.enum(["retry", "suspend", "resume", "cancel"]), ...common }),
  z.strictObject({ action: z.literal("reassign"), ...common, to: reference }),
  z.strictObject({
    action: z.literal("correct"),
    ...common,
    variables: formValues,
    revision: z.int32().min(0).optional(),
  }),
]);
export type Intervention = z.input<typeof intervention>;
export type Fix = Intervention["action"];

/** Each is a transaction of its own, so one that is refused holds up no other. */
export async function intervene(
  context: Context,
  viewer: Viewer,
  input: Intervention,
  receipt?: Receipt<BulkResult[]>,
): Promise<BulkResult[]> {
  const call = parseInput(intervention, input);
  const results: BulkResult[] = [];
  for (const id of new Set(call.ids)) {
    try {
      await apply(context, viewer, call, id);
      results.push({ id });
    } catch (error) {
      if (!isRefusal(error)) throw error;
      const { code, message, details } = viewer.language
        ? await withNames(context, viewer, error, { taskId: id, requestId: id })
        : error;
      results.push({ id, skipped: { code, message, details } });
    }
  }
  await receipt?.storeWith(context.prisma, results);
  return results;
}

const correcting = z.strictObject({ ids: common.ids, variables: formValues });

/** A request that could not be corrected at all is left out: the correction itself says why. */
export async function previewCorrection(
  context: Context,
  viewer: Viewer,
  input: z.input<typeof correcting>,
): Promise<ChangeResult[]> {
  const { ids, variables: form } = parseInput(correcting, input);
  const results: ChangeResult[] = [];
  for (const requestId of new Set(ids)) {
    try {
      const actor = actorOf(await requireManaged(context, viewer, { requestId }));
      results.push(await changeResultOf(context.engine.previews.correction({ requestId, actor, form, comment: "" })));
    } catch (error) {
      if (!isRefusal(error) || ids.length === 1) throw error;
    }
  }
  return results;
}

async function apply(context: Context, viewer: Viewer, call: z.output<typeof intervention>, id: string): Promise<void> {
  const { reason: comment } = call;
  if (call.action === "retry") return retryWork(context, viewer, id, comment);
  if (call.action === "reassign") return reassign(context, viewer, { taskId: id, to: call.to, comment });

  const target = { requestId: id };
  const actor = actorOf(await requireManaged(context, viewer, target));
  if (call.action === "cancel") return context.engine.cancel({ ...target, actor, comment });
  if (call.action === "correct")
    return context.engine.integration.correct({
      ...target,
      actor,
      comment,
      form: call.variables,
      revision: call.revision,
    });
  await context.engine.integration.switchSuspension({
    ...target,
    actor,
    comment,
    suspended: call.action === "suspend",
  });
}

async function reassign(context: Context, viewer: Viewer, call: { taskId: string; to: string; comment: string }) {
  await requireManaged(context, viewer, { taskId: call.taskId });
  // The engine would answer that it is done, and record no reason.
  if (await context.prisma.task.count({ where: { id: call.taskId, state: "open", assignee: call.to, owner: null } }))
    throw new Refusal("unchanged", "It is theirs already.");
  await performTaskAction(context, viewer, { ...call, action: "transfer" });
}
