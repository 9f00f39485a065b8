import { z } from "zod";
import type { WebhookEventType } from "../../common/webhook-events.ts";
import { newId } from "../../engine/base/ids.ts";
import { Refusal } from "../../engine/base/refusal.ts";
import { tenantOf, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { byIndex } from "../platform/database/by-index.ts";
import { parseInput, reference } from "../platform/input.ts";
import { decryptOrHint } from "../platform/keyed.ts";
import { processNameSql } from "../platform/language.ts";
import { beforeEverything, cursor, type Page, pageOf, pageSize, positionAt } from "../platform/paging.ts";
import type { Receipt } from "../platform/receipts.ts";
import { deliveriesChannel } from "../platform/wakeups.ts";

/** A delivery whose last attempt failed. */
export interface FailedDelivery {
  id: string;
  channel: "fan-out" | "mail" | "webhook";
  /** The reader's mail address, or the endpoint's address. */
  to: string | null;
  /** A webhook's event. */
  event: WebhookEventType | "webhook.test" | null;
  request: { id: string; number: string; title: string } | null;
  createdAt: Date;
  attempts: number;
  error: string;
  failedAt: Date;
  /** Null once it is given up. */
  nextAttemptAt: Date | null;
}

export async function listFailedDeliveries(
  context: Context,
  viewer: Viewer,
  input: { after?: string },
): Promise<Page<FailedDelivery>> {
  const {
    sql,
    settings: { secret },
  } = context;
  const { after = beforeEverything } = parseInput(z.object({ after: cursor.optional() }), input);
  const rows = await byIndex(
    sql,
    sql<FailedDelivery[]>`
    select delivery.id, case when webhook_id is null then lane else 'webhook' end as channel,
      coalesce(webhook.url, case when lane = 'mail' and delivery.root_id is null then payload else person.email end) as "to",
      case when webhook_id is not null then payload::json->>'type' end as event,
      (select json_build_object('id', instance.id, 'number', number::text, 'title', ${processNameSql(context)})
       from instance join definition on definition.id = definition_id where instance.id = delivery.root_id) as request,
      delivery.created_at as "createdAt", attempts, error, failed_at as "failedAt", due_at as "nextAttemptAt"
    from delivery left join webhook on webhook.id = webhook_id
    left join notification on notification.id = notification_id left join person on person.id = notification.person_id
    where failed_at is not null and delivery.tenant = coalesce(${tenantOf(viewer) ?? null}, delivery.tenant)
      and (delivery.created_at, delivery.id) < (${after.at}::timestamptz, ${after.id})
    order by delivery.created_at desc, delivery.id desc limit ${pageSize + 1}`,
    { sorts: false },
  );
  const failures = rows.map((row) => ({ ...row, to: row.to && decryptOrHint(secret, row.to) }));
  return pageOf(failures, pageSize, ({ createdAt, id }) => positionAt(createdAt, id));
}

interface Retrying {
  id: string;
  /** Also the others that wait for another attempt at the same endpoint, or at the mail server. */
  withLane?: boolean;
  reason?: string;
}

/** Brings the next attempt forward, or gives one more to a delivery that was given up. It ends its endpoint's pause. */
export async function retryDeliveries(
  { prisma, clock, engine: { wakeups } }: Context,
  viewer: Viewer,
  { id, withLane, reason = "" }: Retrying,
  receipt?: Receipt<void>,
): Promise<void> {
  const [at, hasFailed] = [clock.now(), { failedAt: { not: null } }];
  await prisma.$transaction(async (transaction) => {
    const delivery = await transaction.delivery.findFirst({
      where: { id: parseInput(reference, id), tenant: tenantOf(viewer), ...hasFailed },
      select: { id: true, tenant: true, lane: true, webhookId: true },
    });
    if (!delivery) throw new Refusal("not-found", "There is no such failed delivery. It may have got through by now.");
    const { tenant, lane, webhookId } = delivery;
    // One that has a lease is being tried at this moment.
    await transaction.$executeRaw`with due as (
        update delivery set due_at = ${at} where lease_id is null and id = any(array(
          select ${delivery.id}::text union select id from delivery
          where ${Boolean(withLane)} and lane = ${lane} and tenant = ${tenant} and failed_at is not null and due_at is not null))
        returning id)
      update webhook_call set retried_by = ${viewer.id} where id = any(array(select id from due))`;
    if (webhookId) await transaction.webhook.updateMany({ where: { id: webhookId }, data: { pausedUntil: null } });
    const kind = webhookId ? "webhook" : lane;
    await transaction.intervention.create({ data: { id: newId(), tenant, at, actor: viewer.id, kind, reason } });
    await receipt?.storeWith(transaction);
  });
  wakeups.announce(deliveriesChannel);
}

export const retryDelivery = (context: Context, viewer: Viewer, id: string, receipt?: Receipt<void>) =>
  retryDeliveries(context, viewer, { id }, receipt);
