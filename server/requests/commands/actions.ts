import { z } from "zod";
import { Refusal } from "../../../engine/base/refusal.ts";
import type { Consequence, TaskResult } from "../../../engine/host.ts";
import { peopleNamed } from "../../directory/names.ts";
import { actorOf, mayComment, requireVisible, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { comment, parseInput, reference, text } from "../../platform/input.ts";
import type { Receipt } from "../../platform/receipts.ts";
import { withoutHidden } from "../views/hidden-fields.ts";

// Everything that people do to a request besides starting and deciding it. The engine checks who may, under the lock.

const people = z.array(reference).min(1).max(200);
const reason = text(5000).min(1);

/** Each action's own input, which is also the body of its API call. */
export const taskActions = {
  transfer: z.strictObject({ to: reference, comment }),
  delegate: z.strictObject({ to: reference, comment }),
  resolve: z.strictObject({ comment }),
  "add-signers": z.strictObject({ users: people, position: z.enum(["parallel", "before", "after"]), comment }),
  remove: z.strictObject({ comment: reason }),
  return: z.strictObject({ to: reference, comment }),
  "take-back": z.strictObject({ comment }),
  subtask: z.strictObject({ to: reference, name: text(200).min(1), comment }),
};

export const requestActions = {
  withdraw: z.strictObject({ comment }),
  remind: z.strictObject({ comment }),
  copy: z.strictObject({ users: people, comment }),
  comment: z.strictObject({ comment: reason, mentions: z.array(reference).max(200).optional() }),
  "remove-seat": z.strictObject({ roundId: reference, seatId: reference, comment: reason }),
};

type Bodies = Record<string, z.ZodObject>;
type Inputs<All extends Bodies> = { [Name in keyof All]: { action: Name } & z.input<All[Name]> }[keyof All];
type Outputs<All extends Bodies> = { [Name in keyof All]: { action: Name } & z.output<All[Name]> }[keyof All];

export type TaskActing = { taskId: string } & Inputs<typeof taskActions>;
export type RequestActing = { requestId: string } & Inputs<typeof requestActions>;

function parseAction<All extends Bodies>(bodies: All, input: unknown): Outputs<All> {
  const {
    action,
    taskId: _task,
    requestId: _request,
    ...body
  } = parseInput(z.looseObject({ action: z.enum(Object.keys(bodies)) }), input);
  return { action, ...parseInput(bodies[action] as z.ZodObject, body) } as Outputs<All>;
}

async function requireKnown(context: Context, tenant: string, ids: string[]): Promise<void> {
  const named = await peopleNamed(context, tenant, ids);
  const person = ids.find((id) => !named(id).known);
  if (person !== undefined) throw new Refusal("unknown-person", `There is no person "${person}".`, { person });
}

async function taskCall(context: Context, viewer: Viewer, input: TaskActing) {
  const { taskId } = parseInput(z.object({ taskId: reference }), input);
  const call = parseAction(taskActions, input);
  const { tenant, viewer: acting } = await requireVisible(context, viewer, { taskId });

  await requireKnown(
    context,
    tenant,
    "users" in call ? call.users : "to" in call && call.action !== "return" ? [call.to] : [],
  );
  const action = call.action === "add-signers" ? { ...call, people: call.users } : call;
  return { ...action, taskId, actor: actorOf(acting, { override: true }) };
}

async function requestCall(context: Context, viewer: Viewer, input: RequestActing) {
  const { requestId } = parseInput(z.object({ requestId: reference }), input);
  const call = parseAction(requestActions, input);
  const { tenant, takesPart, viewer: acting } = await requireVisible(context, viewer, { requestId });
  if (!mayComment(acting, takesPart)) throw new Refusal("forbidden", "An auditor only reads a request.");
  await requireKnown(
    context,
    tenant,
    call.action === "copy" ? call.users : call.action === "comment" ? (call.mentions ?? []) : [],
  );
  return { ...(call.action === "copy" ? { ...call, people: call.users } : call), requestId, actor: actorOf(acting) };
}

export async function performTaskAction(
  context: Context,
  viewer: Viewer,
  input: TaskActing,
  receipt?: Receipt<TaskResult>,
) {
  const call = { ...(await taskCall(context, viewer, input)), alongside: receipt?.alongside };
  return withoutHidden(context, viewer, call, context.engine.actOnTask(call));
}

export async function performRequestAction(
  context: Context,
  viewer: Viewer,
  input: RequestActing,
  receipt?: Receipt<void>,
) {
  const call = { ...(await requestCall(context, viewer, input)), alongside: receipt?.alongside };
  return withoutHidden(context, viewer, call, context.engine.actOnRequest(call));
}

export async function previewAction(
  context: Context,
  viewer: Viewer,
  input: TaskActing | RequestActing,
): Promise<Consequence> {
  if ("taskId" in parseInput(z.looseObject({}), input)) {
    const call = await taskCall(context, viewer, input as TaskActing);
    return withoutHidden(context, viewer, call, context.engine.previews.taskAction(call));
  }
  const call = await requestCall(context, viewer, input as RequestActing);
  return withoutHidden(context, viewer, call, context.engine.previews.requestAction(call));
}
