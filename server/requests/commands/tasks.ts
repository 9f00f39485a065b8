import { z } from "zod";
import { isRefusal } from "../../../engine/base/refusal.ts";
import type { TaskResult } from "../../../engine/host.ts";
import { storedNames } from "../../directory/sign-in-names.ts";
import { actorOf, requireVisible, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { comment, formValues, parseInput, reference } from "../../platform/input.ts";
import type { Receipt } from "../../platform/receipts.ts";
import { withoutHidden } from "../projection.ts";
import { mentions, requireKnown } from "./actions.ts";
import { type ChangeResult, changeResultOf } from "./changes.ts";

export const decision = z.strictObject({
  comment,
  mentions,
  variables: formValues.nullish(),
  revision: z.int32().min(0).nullish(),
});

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
  receipt?: Pick<Receipt<TaskResult>, "alongside">,
): Promise<TaskResult> {
  const call = { ...decidingCall(viewer, input), alongside: receipt?.alongside };
  if (call.mentions?.length) {
    call.mentions = await storedNames(context.prisma, call.mentions);
    const { tenant } = await requireVisible(context, viewer, { taskId: call.taskId });
    await requireKnown(context, tenant, call.mentions);
  }
  return hidingStrangers(context, viewer, call.taskId, context.engine.decide(call));
}

/** What the values that come with a decision would do to the request. */
export async function previewDecision(context: Context, viewer: Viewer, input: Deciding): Promise<ChangeResult[]> {
  const call = decidingCall(viewer, input);
  return [await changeResultOf(hidingStrangers(context, viewer, call.taskId, context.engine.previews.decision(call)))];
}

function decidingCall(viewer: Viewer, input: Deciding) {
  const { variables, revision, override, ...call } = parseInput(deciding, input);
  return { ...call, actor: actorOf(viewer, { override }), form: variables ?? {}, revision: revision ?? undefined };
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

  const call = { taskId, actor: actorOf(viewer), alongside: receipt?.alongside };
  return hidingStrangers(context, viewer, taskId, context.engine[action](call));
}

/** Someone who cannot see the request is told that the task does not exist. Looking only after a refusal keeps a vote short. */
async function hidingStrangers<T>(context: Context, viewer: Viewer, taskId: string, command: Promise<T>): Promise<T> {
  try {
    return await withoutHidden(context, viewer, { taskId }, command);
  } catch (error) {
    if (isRefusal(error) && error.code === "not-your-task") await requireVisible(context, viewer, { taskId });
    throw error;
  }
}
