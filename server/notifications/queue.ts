import type { Sql, TransactionSql } from "postgres";
import { v7 as newId } from "uuid";
import { later } from "../../engine/time/clock.ts";

export const deliveriesChannel = "deliveries";

export interface Delivery {
  id: string;
  tenant: string;
  rootId: string | null;
  lane: string;
  notificationId: string | null;
  payload: string | null;
  createdAt: Date;
  leaseId: string;
  /** Those that have failed. */
  attempts: number;
}

/** A failure that no later attempt would mend. */
export class Undeliverable extends Error {}

/** Seconds before each retry, as Standard Webhooks suggests: ten attempts over three days. */
const waits = [5, 300, 1800, ...[2, 5, 10, 14, 20, 24].map((hours) => hours * 3600)];

/** Each endpoint is a lane of its own, so that one which hangs holds up no other. */
const openLanes = (sql: Sql, closed: string[]) => sql`(
  select lane from (select unnest('{fan-out,mail}'::text[]) as lane union all select id from webhook) every
  where lane <> all(${closed}::text[]))`;

/** Takes the first due delivery of each lane that is not `closed`. A stalled node does not take its own again. */
export function claim(sql: Sql, { closed, inHand }: Record<"closed" | "inHand", string[]>, now: Date, leaseMs: number) {
  return sql<Delivery[]>`
    with due as materialized (
      select head.id from ${openLanes(sql, closed)} lanes, lateral (
        select id from delivery where lane = lanes.lane and due_at <= ${now}::timestamptz and id <> all(${inHand}::text[])
        order by due_at, id limit 1 for update skip locked) head)
    update delivery set lease_id = ${newId()}, due_at = ${later(now, leaseMs)}::timestamptz
    from due where delivery.id = due.id
    returning delivery.id, tenant, root_id as "rootId", lane, notification_id as "notificationId", payload,
      created_at as "createdAt", lease_id as "leaseId", attempts`;
}

export async function nextDue(sql: Sql, closed: string[]): Promise<Date | null> {
  const [next] = await sql<{ at: Date | null }[]>`
    select min((select min(due_at) from delivery where lane = lanes.lane)) as at from ${openLanes(sql, closed)} lanes`;
  return next?.at ?? null;
}

export async function renew(sql: Sql, { id, leaseId }: Delivery, until: Date): Promise<void> {
  await sql`update delivery set due_at = ${until}::timestamptz where id = ${id} and lease_id = ${leaseId}`;
}

/** False if another node has finished it already. */
export async function finish(sql: Sql | TransactionSql, { id }: Delivery): Promise<boolean> {
  return (await sql`delete from delivery where id = ${id}`).count > 0;
}

export async function fail(sql: Sql, { id, leaseId, attempts }: Delivery, error: Error, now: Date): Promise<void> {
  const wait = error instanceof Undeliverable ? undefined : waits[attempts];
  // Another system chose these words.
  const reason = error.message.replace(/\p{Cc}+/gu, " ").slice(0, 500);
  await sql`update delivery set attempts = attempts + 1, error = ${reason}, failed_at = ${now}::timestamptz,
      due_at = ${wait === undefined ? null : later(now, wait * 1000)}::timestamptz, lease_id = null
    where id = ${id} and lease_id = ${leaseId}`;
}
