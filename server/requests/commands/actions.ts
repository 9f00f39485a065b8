import { z } from "zod";
import { Refusal } from "../../../engine/base/refusal.ts";
import type { Consequence, RequestAction, TaskAction, TaskResult } from "../../../engine/host.ts";
import { peopleNamed } from "../../directory/names.ts";
import { storedNames } from "../../directory/sign-in-names.ts";
import { actorOf, mayComment, requireVisible, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { comment, parseInput, reason, reference, text } from "../../platform/input.ts";
import type { Receipt } from "../../platform/receipts.ts";
import { withoutHidden } from "../projection.ts";

// Everything that people do to a request besides starting and deciding it. The engine checks who may, under the lock.

/** An entry of the two tables below gives an action its server action, its preview, its route and its OpenAPI entry. */
interface Action<Command, Body = unknown> {
  /** For the API's reference. Without one, the action has no route. */
  summary?: string;
  body: z.ZodType<Body>;
  /** The field of `body` that names one person or several, who must be in the directory, as `mentions` must. */
  people?: "to" | "users";
  command(body: Body): Command;
}

/** These two infer the type of `body` for `command`. */
const onTask = <Body extends z.ZodObject>(action: Action<TaskAction, z.output<Body>> & { body: Body }) => action;
const onRequest = <Body extends z.ZodObject>(action: Action<RequestAction, z.output<Body>> & { body: Body }) => action;

const users = z.array(reference).min(1).max(200);

/** Those whom a comment mentions. */
export const mentions = z.array(reference).max(200).optional();

export const taskActions = {
  transfer: onTask({
    summary: "Move a task or seat to someone else (its holder or an admin)",
    body: z.strictObject({ to: reference, comment, mentions }),
    people: "to",
    command: (body) => ({ action: "transfer", ...body }),
  }),
  delegate: onTask({
    summary: "Hand a task to someone who looks at it and then resolves it",
    body: z.strictObject({ to: reference, comment, mentions }),
    people: "to",
    command: (body) => ({ action: "delegate", ...body }),
  }),
  resolve: onTask({
    summary: "Give a delegated task back to its holder",
    body: z.strictObject({ comment, mentions }),
    command: (body) => ({ action: "resolve", ...body }),
  }),
  "add-signers": onTask({
    summary: "Add people in parallel, before or after (its holder or an admin)",
    body: z.strictObject({ users, position: z.enum(["parallel", "before", "after"]), comment, mentions }),
    people: "users",
    command: ({ users, ...body }) => ({ action: "add-signers", people: users, ...body }),
  }),
  remove: onTask({
    summary: "Remove a pending seat or added signer (an admin, or whoever added it)",
    body: z.strictObject({ comment: reason, mentions }),
    command: (body) => ({ action: "remove", ...body }),
  }),
  return: onTask({
    summary: "Return the request to an earlier step's id, or to `requester`",
    body: z.strictObject({ to: reference, comment, mentions }),
    command: (body) => ({ action: "return", ...body }),
  }),
  "take-back": onTask({
    summary: "Take a vote back while its step is open",
    body: z.strictObject({ comment, mentions }),
    command: (body) => ({ action: "take-back", ...body }),
  }),
  subtask: onTask({
    summary: "Give someone a to-do under a task",
    body: z.strictObject({ to: reference, name: text(200).min(1), comment, mentions }),
    people: "to",
    command: (body) => ({ action: "subtask", ...body }),
  }),
};

export const requestActions = {
  withdraw: onRequest({
    summary: "End a request that is not yet decided (its requester)",
    body: z.strictObject({ comment, mentions }),
    command: (body) => ({ action: "withdraw", ...body }),
  }),
  remind: onRequest({
    summary: "Remind those whom a request waits for (its requester)",
    body: z.strictObject({ comment, mentions }),
    command: (body) => ({ action: "remind", ...body }),
  }),
  copy: onRequest({
    summary: "Let people read a request",
    body: z.strictObject({ users, comment, mentions }),
    people: "users",
    command: ({ users, ...body }) => ({ action: "copy", people: users, ...body }),
  }),
  comment: onRequest({
    summary: "Comment on a request. Those who are mentioned can then read it",
    body: z.strictObject({ comment: reason, mentions }),
    command: (body) => ({ action: "comment", ...body }),
  }),
  // No route: the API shows no seats, so it has no ids to name them by.
  "remove-seat": onRequest({
    body: z.strictObject({ roundId: reference, seatId: reference, comment: reason, mentions }),
    command: (body) => ({ action: "remove-seat", ...body }),
  }),
};

type Inputs<Table extends Record<string, { body: z.ZodObject }>> = {
  [Name in keyof Table]: { action: Name } & z.input<Table[Name]["body"]>;
}[keyof Table];

export type TaskActing = { taskId: string } & Inputs<typeof taskActions>;
export type RequestActing = { requestId: string } & Inputs<typeof requestActions>;

async function parseAction<Name extends string, Command>(
  { prisma }: Context,
  table: Record<Name, Action<Command>>,
  input: unknown,
) {
  const named = z.looseObject({ action: z.enum(Object.keys(table) as Name[]) });
  const { action: name, taskId: _task, requestId: _request, ...rest } = parseInput(named, input);
  const action: Action<Command> = table[name];
  const body = parseInput(action.body, rest) as Record<string, string | string[] | undefined>;
  const people: string[] = [];
  for (const field of [action.people ?? [], "mentions"].flat()) {
    const given = body[field];
    if (!given) continue;
    const stored = await storedNames(prisma, [given].flat());
    body[field] = Array.isArray(given) ? stored : stored[0];
    people.push(...stored);
  }
  return { command: action.command(body), people };
}

export async function requireKnown(context: Context, tenant: string, ids: string[]): Promise<void> {
  const named = await peopleNamed(context, tenant, ids);
  const person = ids.find((id) => !named(id).known);
  if (person !== undefined) throw new Refusal("unknown-person", `There is no person "${person}".`, { person });
}

async function taskCall(context: Context, viewer: Viewer, input: TaskActing) {
  const { taskId } = parseInput(z.object({ taskId: reference }), input);
  const { command, people } = await parseAction(context, taskActions, input);
  const { tenant, viewer: acting } = await requireVisible(context, viewer, { taskId });
  await requireKnown(context, tenant, people);
  return { ...command, taskId, actor: actorOf(acting, { override: true }) };
}

async function requestCall(context: Context, viewer: Viewer, input: RequestActing) {
  const { requestId } = parseInput(z.object({ requestId: reference }), input);
  const { command, people } = await parseAction(context, requestActions, input);
  const { tenant, takesPart, viewer: acting } = await requireVisible(context, viewer, { requestId });
  if (!mayComment(acting, takesPart)) throw new Refusal("forbidden", "An auditor only reads a request.");
  await requireKnown(context, tenant, people);
  return { ...command, requestId, actor: actorOf(acting) };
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
