import { z } from "zod";
import { standInKinds } from "../../common/audit-text.ts";
import { lapses, noticeKinds } from "../../common/notification-text.ts";
import { anyViewer, requireAdmin, requirePerson, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { answersNothing, noInput, pageQuery, pageSchema, unchanged } from "../platform/route.ts";
import { UseCase } from "../platform/use-case.ts";
import type { AccountNotice } from "./account-notices.ts";
import { callFilters, callStates, listWebhookCalls, readWebhookCall, type WebhookCall } from "./call-log.ts";
import { type FailedDelivery, listFailedDeliveries, retryDelivery } from "./failures.ts";
import { countUnread, formerPart, listNotifications, marking, markRead } from "./list.ts";
import { notificationSettings, rememberLanguage, saveNotificationSettings, settingsChange } from "./preferences.ts";
import type { NotificationView } from "./views.ts";
import {
  createWebhook,
  deleteWebhook,
  enableWebhook,
  listWebhooks,
  type NewWebhook,
  outsideSettings,
  rotateWebhookSecret,
  testWebhook,
  updateWebhook,
  type WebhookView,
  webhookChange,
  webhookInput,
} from "./webhooks.ts";

const nullableText = z.string().nullable();

const notificationSchema = z.object({
  id: z.string(),
  kind: z.enum([...noticeKinds, "account-changed", "version-replaced", "draft-discarded", ...standInKinds]),
  at: z.iso.datetime(),
  unread: z.boolean(),
  lapse: z.enum(lapses).nullable().describe("Why what it asks for, or says of the present, no longer holds"),
  requestId: nullableText,
  taskId: nullableText,
  actor: nullableText,
  for: nullableText,
  status: nullableText,
  comment: nullableText,
  change: z
    .object({ action: z.string(), changes: z.record(z.string(), z.unknown()) })
    .nullable()
    .describe("For one that is not about a request, as in the audit log"),
});

function presentNotification(notification: NotificationView | AccountNotice) {
  const { id, kind, at, unread, actor } = notification;
  const common = { id, kind, at: at.toISOString(), unread, actor: actor?.id ?? null };
  if (!("request" in notification)) {
    const { action, changes } = notification;
    return {
      ...common,
      requestId: null,
      taskId: null,
      for: kind.startsWith("stand-in-") ? notification.subject.id : null,
      lapse: null,
      status: null,
      comment: null,
      change: { action, changes },
    };
  }
  const { request, taskId, status, comment, lapse } = notification;
  return {
    ...common,
    requestId: request.id,
    taskId,
    for: notification.for?.id ?? null,
    status,
    comment,
    lapse,
    change: null,
  };
}

async function listWithUnread(context: Context, viewer: Viewer, input: Parameters<typeof listNotifications>[2]) {
  return { ...(await listNotifications(context, viewer, input)), unread: await countUnread(context, viewer) };
}

const requireRecipient = (viewer: Viewer) =>
  requirePerson(viewer, "Only people are notified. A program can use a webhook.");

const ofSettings = {
  path: "/notifications/settings",
  answer: z.object({ mail: z.boolean(), mailAvailable: z.boolean(), email: nullableText }),
  present: unchanged,
};

const notifications = {
  countUnread: new UseCase({ right: anyViewer, run: countUnread }),
  formerPart: new UseCase({ right: anyViewer, run: formerPart }),
  rememberLanguage: new UseCase({ right: requireRecipient, run: rememberLanguage }),

  listNotifications: new UseCase({ right: anyViewer, run: listWithUnread }).route({
    method: "get",
    path: "/notifications",
    summary: "List the caller's notifications, newest first",
    query: pageQuery.extend({ unread: z.boolean().optional() }),
    input: ({ query }) => query,
    answer: pageSchema(notificationSchema).extend({ unread: z.int() }),
    present: ({ items, ...rest }) => ({ items: items.map(presentNotification), ...rest }),
  }),

  markRead: new UseCase({ right: anyViewer, run: markRead, action: "refreshes-page" }).route({
    method: "put",
    path: "/notifications/read",
    summary: "Mark the caller's notifications as read: these, or one and all before it",
    body: marking,
    input: ({ body }) => body,
    ...answersNothing,
  }),

  notificationSettings: new UseCase({ right: requireRecipient, run: notificationSettings }).route({
    method: "get",
    ...ofSettings,
    summary: "Read whether the caller gets mail",
    input: noInput,
  }),

  saveNotificationSettings: new UseCase({
    right: requireRecipient,
    run: saveNotificationSettings,
    action: "refreshes-page",
  }).route({
    method: "put",
    ...ofSettings,
    summary: "Turn the caller's mail on or off",
    body: settingsChange,
    input: ({ body }) => body,
  }),
};

const webhookSchema = z.object({
  id: z.string(),
  url: z.string(),
  events: z.array(z.string()),
  tenant: nullableText,
  disabledAt: z.iso.datetime().nullable().describe("When it answered 410, if it is still off"),
  pausedUntil: z.iso.datetime().nullable().describe("Until when it has asked not to be called"),
  formerSecretUntil: z.iso.datetime().nullable().describe("Until when calls are signed with its former secret too"),
});

const presentWebhook = ({ id, url, events, tenant, disabledAt, pausedUntil, formerUntil }: WebhookView) => ({
  id,
  url,
  events,
  tenant: tenant || null,
  disabledAt: disabledAt?.toISOString() ?? null,
  pausedUntil: pausedUntil?.toISOString() ?? null,
  formerSecretUntil: formerUntil?.toISOString() ?? null,
});

const withSecret = {
  answer: webhookSchema.extend({ secret: z.string() }),
  present: (webhook: NewWebhook) => ({ ...presentWebhook(webhook), secret: webhook.secret }),
};

const webhooks = {
  outsideSettings: new UseCase({ right: requireAdmin, run: outsideSettings }),

  listWebhooks: new UseCase({ right: requireAdmin, run: listWebhooks }).route({
    method: "get",
    path: "/webhooks",
    summary: "List webhook endpoints (admin)",
    input: noInput,
    answer: z.object({ items: z.array(webhookSchema) }),
    present: (webhooks) => ({ items: webhooks.map(presentWebhook) }),
  }),

  createWebhook: new UseCase({ right: requireAdmin, run: createWebhook, action: "refreshes-page" }).route({
    method: "post",
    path: "/webhooks",
    summary: "Add an endpoint, and get its secret, which no other call gives (admin)",
    body: webhookInput,
    input: ({ body }) => body,
    status: 201,
    ...withSecret,
  }),

  rotateWebhookSecret: new UseCase({ right: requireAdmin, run: rotateWebhookSecret, action: "refreshes-page" }).route({
    method: "post",
    path: "/webhooks/{id}/rotate-secret",
    summary: "Give an endpoint a new secret, and get it. The former one signs too for 24 hours (admin)",
    input: ({ id }) => id,
    ...withSecret,
  }),

  enableWebhook: new UseCase({ right: requireAdmin, run: enableWebhook, action: "refreshes-page" }).route({
    method: "post",
    path: "/webhooks/{id}/enable",
    summary: "Turn on an endpoint that has answered 410, or end its pause (admin)",
    input: ({ id }) => id,
    ...answersNothing,
  }),

  updateWebhook: new UseCase({ right: requireAdmin, run: updateWebhook, action: "refreshes-page" }).route({
    method: "put",
    path: "/webhooks/{id}",
    summary: "Replace an endpoint's address and events (admin)",
    body: webhookChange,
    input: ({ id, body }) => ({ ...body, id }),
    answer: webhookSchema,
    present: presentWebhook,
  }),

  deleteWebhook: new UseCase({ right: requireAdmin, run: deleteWebhook, action: "refreshes-page" }).route({
    method: "delete",
    path: "/webhooks/{id}",
    summary: "Delete an endpoint, with the calls that wait for it (admin)",
    input: ({ id }) => id,
    ...answersNothing,
  }),

  testWebhook: new UseCase({ right: requireAdmin, run: testWebhook, action: "refreshes-page" }).route({
    method: "post",
    path: "/webhooks/{id}/test",
    summary: "Send a test call to an endpoint, and get its id in the log of deliveries (admin)",
    input: ({ id }) => id,
    answer: z.object({ id: z.string() }),
    present: ({ id }) => ({ id }),
  }),
};

const callSchema = z.object({
  id: z.string(),
  webhookId: z.string(),
  event: z.string(),
  requestId: nullableText,
  state: z.enum(callStates),
  createdAt: z.iso.datetime(),
  attempts: z.array(
    z.object({
      at: z.iso.datetime(),
      delivered: z.boolean(),
      answer: z.string(),
      durationMs: z.int().nullable(),
      retriedBy: nullableText,
    }),
  ),
  nextAttemptAt: z.iso.datetime().nullable(),
});

const presentCall = ({ request, createdAt, attempts, nextAttemptAt, ...call }: WebhookCall) => ({
  ...call,
  requestId: request?.id ?? null,
  createdAt: createdAt.toISOString(),
  attempts: attempts.map(({ at, isDelivered, answer, durationMs, retriedBy }) => ({
    at: at.toISOString(),
    delivered: isDelivered,
    answer,
    durationMs,
    retriedBy: retriedBy?.id ?? null,
  })),
  nextAttemptAt: nextAttemptAt?.toISOString() ?? null,
});

const calls = {
  listWebhookCalls: new UseCase({ right: requireAdmin, run: listWebhookCalls }).route({
    method: "get",
    path: "/webhook-deliveries",
    summary: "List the calls to endpoints with their attempts, by the last attempt, newest first (admin)",
    query: callFilters.extend(pageQuery.shape),
    input: ({ query }) => query,
    answer: pageSchema(callSchema),
    present: ({ items, next }) => ({ items: items.map(presentCall), next }),
  }),

  readWebhookCall: new UseCase({ right: requireAdmin, run: readWebhookCall, action: "keeps-page" }).route({
    method: "get",
    path: "/webhook-deliveries/{id}",
    summary: "Read how a call to an endpoint went (admin)",
    input: ({ id }) => id,
    answer: callSchema,
    present: presentCall,
  }),
};

const failureSchema = z.object({
  id: z.string(),
  channel: z.enum(["fan-out", "mail", "webhook"]),
  to: nullableText,
  event: nullableText,
  requestId: nullableText,
  attempts: z.int(),
  error: z.string(),
  failedAt: z.iso.datetime(),
  nextAttemptAt: z.iso.datetime().nullable(),
});

const presentFailure = ({ request, createdAt: _, failedAt, nextAttemptAt, ...failure }: FailedDelivery) => ({
  ...failure,
  requestId: request?.id ?? null,
  failedAt: failedAt.toISOString(),
  nextAttemptAt: nextAttemptAt?.toISOString() ?? null,
});

const failures = {
  listFailedDeliveries: new UseCase({ right: requireAdmin, run: listFailedDeliveries }).route({
    method: "get",
    path: "/failed-deliveries",
    summary: "List the mails and webhook calls whose last attempt failed, newest first (admin)",
    query: pageQuery,
    input: ({ query }) => query,
    answer: pageSchema(failureSchema),
    present: ({ items, next }) => ({ items: items.map(presentFailure), next }),
  }),

  retryDelivery: new UseCase({ right: requireAdmin, run: retryDelivery, action: "refreshes-page" }).route({
    method: "post",
    path: "/failed-deliveries/{id}/retry",
    summary: "Try a failed delivery again now (admin)",
    input: ({ id }) => id,
    ...answersNothing,
  }),
};

export const notificationUseCases = { ...notifications, ...webhooks, ...calls, ...failures };
