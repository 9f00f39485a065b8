import { z } from "zod";
import { isRefusal, Refusal } from "../../../engine/base/refusal.ts";
import type { TaskResult } from "../../../engine/services/request.ts";
import { actorOf, requireVisible, tenantOf, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";

import { comment, parseInput, reference, values } from "../../platform/input.ts";
import type { Receipt } from "../../platform/receipts.ts";
import { withoutHidden } from "../views/hidden-fields.ts";

export const decision = z.strictObject({ comment, variables: values.nullish(), revision: z.int32().min(0).nullish() });

const deciding = decision.extend({
  taskId: reference,
  action: z.enum(["approve", "reject", "complete"]),
  /** Whether someone with the override right means to decide it even if it is someone else's. */
  override: z.boolean(),
});
export type Deciding = z.input<typeof deciding>;

export async function decideTask(
  context: Context,
  viewer: Viewer,
  input: Deciding,
  receipt?: Receipt<TaskResult>,
): Promise<TaskResult> {
  const { variables, revision, override, ...call } = parseInput(deciding, input);
  await checkNotApprover(context, viewer, call.taskId);
  const actor = actorOf(viewer, { override });
  const options = { actor, form: variables ?? {}, revision: revision ?? undefined, alongside: receipt?.alongside };
  return hidingStrangers(context, viewer, call.taskId, context.engine.decide({ ...call, ...options }));
}

const holding = z.strictObject({ taskId: reference, action: z.enum(["claim", "release"]) });
export type Holding = z.input<typeof holding>;

export async function holdTask(
  context: Context,
  viewer: Viewer,
  input: Holding,
  receipt?: Receipt<TaskResult>,
): Promise<TaskResult> {
  const { taskId, action } = parseInput(holding, input);
  await checkNotApprover(context, viewer, taskId);
  const call = { taskId, actor: actorOf(viewer), alongside: receipt?.alongside };
  return hidingStrangers(context, viewer, taskId, context.engine[action](call));
}

/** Anyone can type a service account's id into a people field, and that must not give a program a vote of its own. */
export async function checkNotApprover({ prisma }: Context, viewer: Viewer, taskId: string): Promise<void> {
  if (!viewer.service) return;
  const namesIt = [{ assignee: viewer.id }, { assignee: null, candidateUsers: { has: viewer.id } }];
  if (await prisma.task.count({ where: { id: taskId, tenant: tenantOf(viewer), isApproval: true, OR: namesIt } }))
    throw new Refusal("forbidden", "A service account cannot be an approver. An admin can give this task to a person.");
}

/** Someone who cannot see the request is told that the task does not exist. Asking only then keeps a vote short. */
async function hidingStrangers<T>(context: Context, viewer: Viewer, taskId: string, command: Promise<T>): Promise<T> {
  try {
    return await withoutHidden(context, viewer, { taskId }, command);
  } catch (error) {
    if (isRefusal(error) && error.code === "not-your-task") await requireVisible(context, viewer, { taskId });
    throw error;
  }
}
