import { createHmac, randomBytes } from "node:crypto";
import { z } from "zod";
import { type WebhookEventType, webhookEventTypes } from "../../common/webhook-events.ts";
import { later } from "../../engine/base/clock.ts";
import { newId } from "../../engine/base/ids.ts";
import { Refusal } from "../../engine/base/refusal.ts";
import { requireAllowedHost } from "../../engine/host.ts";
import { audit, type NewEntry } from "../audit-log/write.ts";
import type { Transaction } from "../directory/changes.ts";
import { chosenTenant, tenantOf, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import type { Webhook as StoredWebhook } from "../platform/database/generated/client.ts";
import { requireAsSeen, seen } from "../platform/edits.ts";
import { parseInput, reference, tenantName, text } from "../platform/input.ts";
import { decrypt, decryptOrHint } from "../platform/keyed.ts";
import type { Receipt } from "../platform/receipts.ts";
import { deliveriesChannel } from "../platform/wakeups.ts";
import { decryptWebhook, encryptAddress, encryptWebhook, lostKey } from "./stored-webhook.ts";

export interface WebhookView {
  id: string;
  tenant: string;
  url: string;
  events: WebhookEventType[];
  /** When it answered 410, if it has not been turned on again since. */
  disabledAt: Date | null;
  /** Until when it has asked not to be called. */
  pausedUntil: Date | null;
  /** Until when calls are signed with its former secrets too. */
  formerUntil: Date | null;
  /** Its key and its path were stored under a secret that is lost. */
  isLost?: boolean;
}

export type NewWebhook = WebhookView & { secret: string };

const mostWebhooks = 20;
/** How long a receiver has to take up a new secret, and how many former ones sign beside it meanwhile. */
const rotation = { overlapMs: 24 * 3600_000, mostFormer: 3 };
const inGoodStanding = { disabledAt: null, pausedUntil: null };

const newSecret = () => `whsec_${randomBytes(32).toString("base64")}`;

function viewOf({ settings: { secret }, clock }: Context, stored: StoredWebhook): WebhookView {
  const { id, tenant, url, events, disabledAt } = stored;
  const ifAhead = (time: Date | null) => (time && time > clock.now() ? time : null);
  return {
    id,
    tenant,
    url: decryptOrHint(secret, url),
    events: events as WebhookEventType[],
    disabledAt,
    pausedUntil: ifAhead(stored.pausedUntil),
    formerUntil: ifAhead(stored.formerUntil),
    isLost: !decrypt(secret, url),
  };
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
  const stored = await context.prisma.webhook.findMany({ where, orderBy: { id: "asc" } });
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
  const webhook = { ...given, id: newId(), tenant, secret: newSecret(), ...inGoodStanding, formerUntil: null };
  await prisma.$transaction(async (transaction) => {
    if ((await transaction.webhook.count({ where: { tenant } })) >= mostWebhooks)
      throw new Refusal("too-many-webhooks", `A tenant can have ${mostWebhooks} endpoints.`, { limit: mostWebhooks });
    const stored = { ...webhook, ...encryptWebhook(context.settings.secret, { ...webhook, formerSecrets: [] }) };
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

/** Calls that are still waiting go to the new address. What the old one answered says nothing about it. */
export async function updateWebhook(context: Context, viewer: Viewer, input: WebhookChange): Promise<WebhookView> {
  const change = parseInput(changing, input);
  const { id, seen: _, ...data } = change;
  const changed = await context.prisma.$transaction(async (transaction) => {
    const before = await lockWebhook(context, transaction, viewer, id);
    if (before.isLost) throw new Refusal("invalid-input", lostKey);
    requireAsSeen(before, change);
    const standing = data.url && data.url !== before.url ? inGoodStanding : {};
    const after = { ...before, ...data, ...standing };
    requireAllowedHost(context.settings.allowedHosts, after.url);
    const url = after.url === before.url ? undefined : encryptAddress(context.settings.secret, after.url);
    await transaction.webhook.update({ where: { id }, data: { url, events: after.events, ...standing } });
    const sides = { before: logged(context, before), after: logged(context, after) };
    await audit(context, transaction, { ...entryOn(viewer, after), action: "webhook.changed", ...sides });
    return after;
  });
  context.engine.wakeups.announce(deliveriesChannel);
  return changed;
}

/** Only this answer holds the new secret. For a day, calls carry a signature by the former ones too. */
export async function rotateWebhookSecret(
  context: Context,
  viewer: Viewer,
  webhookId: string,
  receipt?: Receipt<NewWebhook>,
): Promise<NewWebhook> {
  const { prisma, clock, settings } = context;
  return prisma.$transaction(async (transaction) => {
    const before = await lockWebhook(context, transaction, viewer, webhookId);
    const keys = decryptWebhook(settings.secret, await findWebhook(transaction, viewer, webhookId));
    if (!keys) throw new Refusal("invalid-input", lostKey);
    // The receiver may never have been given the secret that this one replaces.
    const formerSecrets = [keys.secret, ...(before.formerUntil ? keys.formerSecrets : [])].slice(
      0,
      rotation.mostFormer,
    );
    const webhook = { ...before, secret: newSecret(), formerUntil: later(clock.now(), rotation.overlapMs) };
    const { secret, formerSecret } = encryptWebhook(settings.secret, { ...webhook, formerSecrets });
    const data = { secret, formerSecret, formerUntil: webhook.formerUntil };
    await transaction.webhook.update({ where: { id: webhook.id }, data });
    await receipt?.storeWith(transaction, webhook);
    await audit(context, transaction, { ...entryOn(viewer, webhook), action: "webhook.secret-rotated" });
    return webhook;
  });
}

/** For an endpoint that has answered 410. Answers false if it has been given another address since that call began. */
export function disableWebhook(context: Context, called: StoredWebhook): Promise<boolean> {
  return context.prisma.$transaction(async (transaction) => {
    const where = { id: called.id, url: called.url };
    const data = { disabledAt: context.clock.now(), pausedUntil: null };
    const { count } = await transaction.webhook.updateMany({ where: { ...where, disabledAt: null }, data });
    if (!count) return (await transaction.webhook.count({ where })) > 0;
    await audit(context, transaction, { ...entryOn(null, viewOf(context, called)), action: "webhook.disabled" });
    return true;
  });
}

/** Ends a pause too. */
export async function enableWebhook(
  context: Context,
  viewer: Viewer,
  webhookId: string,
  receipt?: Receipt<void>,
): Promise<void> {
  await context.prisma.$transaction(async (transaction) => {
    const webhook = await lockWebhook(context, transaction, viewer, webhookId);
    await transaction.webhook.update({ where: { id: webhook.id }, data: inGoodStanding });
    await receipt?.storeWith(transaction);
    if (webhook.disabledAt)
      await audit(context, transaction, { ...entryOn(viewer, webhook), action: "webhook.enabled" });
  });
  context.engine.wakeups.announce(deliveriesChannel);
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

const entryOn = (viewer: Viewer | null, { id, tenant, url }: WebhookView): Omit<NewEntry, "action"> => ({
  tenant,
  actor: viewer?.id ?? null,
  subject: id,
  name: new URL(url).host,
});

/** Chat services put a secret in the path or the query, so the audit log gets only a keyed digest of those, which shows a change. */
function logged({ settings: { secret } }: Context, { url, events, disabledAt }: WebhookView) {
  const digest = createHmac("sha256", secret).update(`webhook ${url}`).digest("hex").slice(0, 8);
  return { url: `${new URL(url).origin}/…${digest}`, events, isOff: disabledAt ? true : undefined };
}

/** Queues a call that is about no request, to try an endpoint out. Whoever sends it wants to know now, so it ends a pause. */
export async function testWebhook(
  context: Context,
  viewer: Viewer,
  webhookId: string,
  receipt?: Receipt<{ id: string }>,
): Promise<{ id: string }> {
  const { id, tenant } = await findWebhook(context.prisma, viewer, webhookId);
  const now = context.clock.now();
  const payload = JSON.stringify({ type: "webhook.test", timestamp: now, data: { actor: viewer.id } });
  const call = { id: newId(), tenant, webhookId: id, createdAt: now };
  await context.prisma.$transaction(async (transaction) => {
    await transaction.delivery.create({ data: { ...call, lane: id, payload, dueAt: now } });
    await transaction.webhookCall.create({ data: { ...call, event: "webhook.test", at: now } });
    await transaction.webhook.update({ where: { id }, data: { pausedUntil: null } });
    await receipt?.storeWith(transaction, { id: call.id });
  });
  context.engine.wakeups.announce(deliveriesChannel);
  return { id: call.id };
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
  const webhook = await database.webhook.findFirst({ where });
  if (!webhook) throw new Refusal("not-found", "There is no such endpoint.");
  return webhook;
}
