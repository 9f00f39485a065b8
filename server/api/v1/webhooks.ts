import { z } from "zod";
import { type FailedDelivery, listFailedDeliveries, retryDelivery } from "../../notifications/failures.ts";
import {
  createWebhook,
  deleteWebhook,
  listWebhooks,
  type NewWebhook,
  testWebhook,
  updateWebhook,
  type WebhookView,
  webhookChange,
  webhookInput,
} from "../../notifications/webhooks.ts";
import type { Page } from "../../platform/paging.ts";
import { type Mount, route } from "./route.ts";
import { answersNothing, pageSchema } from "./schemas.ts";

const optional = z.string().nullable();

const webhookSchema = z.object({ id: z.string(), url: z.string(), events: z.array(z.string()), tenant: optional });

const webhookOf = ({ id, url, events, tenant }: WebhookView) => ({ id, url, events, tenant: tenant || null });

const failureSchema = z.object({
  ...{ id: z.string(), channel: z.enum(["fan-out", "mail", "webhook"]), to: optional, event: optional },
  ...{ requestId: optional, attempts: z.int(), error: z.string() },
  ...{ failedAt: z.iso.datetime(), nextAttemptAt: z.iso.datetime().nullable() },
});

const failureOf = ({ request, createdAt: _, failedAt, nextAttemptAt, ...failure }: FailedDelivery) => ({
  ...failure,
  requestId: request?.id ?? null,
  failedAt: failedAt.toISOString(),
  nextAttemptAt: nextAttemptAt?.toISOString() ?? null,
});

export const webhookRoutes: Mount[] = [
  route({
    method: "get",
    path: "/webhooks",
    summary: "List webhook endpoints (admin)",
    answer: z.object({ items: z.array(webhookSchema) }),
    present: (webhooks: WebhookView[]) => ({ items: webhooks.map(webhookOf) }),
    run: ({ context, viewer }) => listWebhooks(context, viewer),
  }),
  route({
    method: "post",
    path: "/webhooks",
    summary: "Add an endpoint, and get its secret, which no other call gives (admin)",
    body: webhookInput,
    status: 201,
    answer: webhookSchema.extend({ secret: z.string() }),
    present: (webhook: NewWebhook) => ({ ...webhookOf(webhook), secret: webhook.secret }),
    run: ({ context, viewer, body, receipt }) => createWebhook(context, viewer, body, receipt),
  }),
  route({
    method: "put",
    path: "/webhooks/{id}",
    summary: "Replace an endpoint's address and events (admin)",
    body: webhookChange,
    answer: webhookSchema,
    present: webhookOf,
    run: ({ context, viewer, id, body }) => updateWebhook(context, viewer, { ...body, id }),
  }),
  route({
    method: "delete",
    path: "/webhooks/{id}",
    summary: "Delete an endpoint, with the calls that wait for it (admin)",
    ...answersNothing,
    run: ({ context, viewer, id }) => deleteWebhook(context, viewer, id),
  }),
  route({
    method: "post",
    path: "/webhooks/{id}/test",
    summary: "Send a test call to an endpoint (admin)",
    ...answersNothing,
    run: ({ context, viewer, id, receipt }) => testWebhook(context, viewer, id, receipt),
  }),
  route({
    method: "get",
    path: "/failed-deliveries",
    summary: "List the mails and webhook calls whose last attempt failed, newest first (admin)",
    query: z.object({ after: z.string().optional() }),
    answer: pageSchema(failureSchema),
    present: ({ items, next }: Page<FailedDelivery>) => ({ items: items.map(failureOf), next }),
    run: ({ context, viewer, query }) => listFailedDeliveries(context, viewer, query),
  }),
  route({
    method: "post",
    path: "/failed-deliveries/{id}/retry",
    summary: "Try a failed delivery again now (admin)",
    ...answersNothing,
    run: ({ context, viewer, id, receipt }) => retryDelivery(context, viewer, id, receipt),
  }),
];
