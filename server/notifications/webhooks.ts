import { createHmac, randomBytes } from "node:crypto";
import { z } from "zod";
import { type WebhookEventType, webhookEventTypes } from "../../common/webhook-events.ts";
import { newId } from "../../engine/base/ids.ts";
import { Refusal } from "../../engine/base/refusal.ts";
import { requireAllowedHost } from "../../engine/host.ts";
import { audit, type NewEntry } from "../audit-log/write.ts";
import type { Transaction } from "../directory/changes.ts";
import { chosenTenant, tenantOf, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { requireAsSeen, seen } from "../platform/edits.ts";
import { parseInput, reference, tenantName, text } from "../platform/input.ts";
import { decrypt, decryptOrHint } from "../platform/keyed.ts";
import type { Receipt } from "../platform/receipts.ts";
import { deliveriesChannel } from "../platform/wakeups.ts";
import { encryptAddress, encryptWebhook, lostKey } from "./stored-webhook.ts";

export interface WebhookView {
  id: string;
  tenant: string;
  url: string;
  events: WebhookEventType[];
  /** Its key and its path were stored under a secret that is lost. */
  isLost?: boolean;
}

export type NewWebhook = WebhookView & { secret: string };

const mostWebhooks = 20;
const shown = { id: true, tenant: true, url: true, events: true };

function viewOf({ settings: { secret } }: Context, stored: Omit<WebhookView, "events"> & { events: string[] }) {
  return { ...stored, url: decryptOrHint(secret, stored.url), isLost: !decrypt(secret, stored.url) } as WebhookView;
}

const address = text(2000)
  .pipe(z.url({ protocol: /^https?$/, abort: true, error: "must be an http or https address" }))
  .refine((url) => !new URL(url).username && !new URL(url).password, "must not hold a user name or a password");

export const webhookChange = z.strictObject({
  url: address,
  events: z.array(z.enum(webhookEventTypes)).min(1).max(webhookEventTypes.length),
});
export const webhookInput = webhookChange.extend({ tenant: tenantName.optional() });
export type WebhookInput = z.input<typeof webhookInput>;
/** What is left out stays as it is. */
const changing = webhookChange.partial().extend({ id: reference, seen });
export type WebhookChange = z.input<typeof changing>;

/** The operator's settings for mail and webhooks: the sender's address, and the hosts that may be called. */
export function outsideSettings({ settings: { mail, allowedHosts } }: Context) {
  return { mailFrom: mail?.from.address ?? null, allowedHosts };
}

export async function listWebhooks(context: Context, viewer: Viewer): Promise<WebhookView[]> {
  const where = { tenant: tenantOf(viewer) };
  const stored = await context.prisma.webhook.findMany({ where, select: shown, orderBy: { id: "asc" } });
  return stored.map((webhook) => viewOf(context, webhook));
}

/** Only this answer holds the new webhook's signing secret. */
export async function createWebhook(
  context: Context,
  viewer: Viewer,
  input: WebhookInput,
  receipt?: Receipt<NewWebhook>,
): Promise<NewWebhook> {
  const { prisma, clock } = context;
  const { tenant: asked, ...given } = parseInput(webhookInput, input);
  const tenant = chosenTenant(viewer, asked);
  requireAllowedHost(context.settings.allowedHosts, given.url);
  const webhook = { ...given, id: newId(), tenant, secret: `whsec_${randomBytes(32).toString("base64")}` };
  await prisma.$transaction(async (transaction) => {
    if ((await transaction.webhook.count({ where: { tenant } })) >= mostWebhooks)
      throw new Refusal("too-many-webhooks", `A tenant can have ${mostWebhooks} endpoints.`, { limit: mostWebhooks });
    const stored = { ...webhook, ...encryptWebhook(context.settings.secret, webhook) };
    await transaction.webhook.create({ data: { ...stored, createdBy: viewer.id, createdAt: clock.now() } });
    await receipt?.storeWith(transaction, webhook);
    await audit(context, transaction, {
      ...entryOn(viewer, webhook),
      action: "webhook.created",
      after: logged(context, webhook),
    });
  });
  return webhook;
}

/** Calls that are still waiting go to the new address. */
export async function updateWebhook(context: Context, viewer: Viewer, input: WebhookChange): Promise<WebhookView> {
  const change = parseInput(changing, input);
  const { id, seen: _, ...data } = change;
  return context.prisma.$transaction(async (transaction) => {
    const before = await lockWebhook(context, transaction, viewer, id);
    if (before.isLost) throw new Refusal("invalid-input", lostKey);
    requireAsSeen(before, change);
    const after = { ...before, ...data };
    requireAllowedHost(context.settings.allowedHosts, after.url);
    const url = encryptAddress(context.settings.secret, after.url);
    await transaction.webhook.update({ where: { id }, data: { url, events: after.events } });
    const sides = { before: logged(context, before), after: logged(context, after) };
    await audit(context, transaction, { ...entryOn(viewer, after), action: "webhook.changed", ...sides });
    return after;
  });
}

export async function deleteWebhook(context: Context, viewer: Viewer, webhookId: string): Promise<void> {
  await context.prisma.$transaction(async (transaction) => {
    const webhook = await lockWebhook(context, transaction, viewer, webhookId);
    await transaction.webhook.delete({ where: { id: webhook.id } });
    await audit(context, transaction, {
      ...entryOn(viewer, webhook),
      action: "webhook.deleted",
      before: logged(context, webhook),
    });
  });
}

const entryOn = (viewer: Viewer, { id, tenant, url }: WebhookView): Omit<NewEntry, "action"> => ({
  tenant,
  actor: viewer.id,
  subject: id,
  name: new URL(url).host,
});

/** Chat services put a secret in the path or the query, so the audit log gets only a keyed digest of those, which shows a change. */
function logged({ settings: { secret } }: Context, { url, events }: WebhookView) {
  const digest = createHmac("sha256", secret).update(`webhook ${url}`).digest("hex").slice(0, 8);
  return { url: `${new URL(url).origin}/…${digest}`, events };
}

/** Queues a call that is about no request, to try an endpoint out. */
export async function testWebhook(
  context: Context,
  viewer: Viewer,
  webhookId: string,
  receipt?: Receipt<void>,
): Promise<void> {
  const { id, tenant } = await findWebhook(context.prisma, viewer, webhookId);
  const now = context.clock.now();
  const payload = JSON.stringify({ type: "webhook.test", timestamp: now, data: { actor: viewer.id } });
  await context.prisma.$transaction(async (transaction) => {
    const data = { id: newId(), tenant, lane: id, webhookId: id, payload, createdAt: now, dueAt: now };
    await transaction.delivery.create({ data });
    await receipt?.storeWith(transaction);
  });
  context.engine.wakeups.announce(deliveriesChannel);
}

async function lockWebhook(
  context: Context,
  transaction: Transaction,
  viewer: Viewer,
  id: string,
): Promise<WebhookView> {
  await transaction.$executeRaw`select from webhook where id = ${parseInput(reference, id)} for no key update`;
  return viewOf(context, await findWebhook(transaction, viewer, id));
}

async function findWebhook(database: Transaction, viewer: Viewer, id: string) {
  const where = { id: parseInput(reference, id), tenant: tenantOf(viewer) };
  const webhook = await database.webhook.findFirst({ where, select: shown });
  if (!webhook) throw new Refusal("not-found", "There is no such endpoint.");
  return webhook;
}
