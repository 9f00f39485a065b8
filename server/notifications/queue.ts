import type { Sql, TransactionSql } from "postgres";
import { later } from "../../engine/base/clock.ts";
import { newId } from "../../engine/base/ids.ts";
import { mostUnfinished, stoppedItsNode } from "../../engine/host.ts";
import { byIndex } from "../platform/database/by-index.ts";

export interface Delivery {
  id: string;
  tenant: string;
  rootId: string | null;
  lane: string;
  notificationId: string | null;
  payload: string | null;
  createdAt: Date;
  leaseId: string;
  /** The attempts that have failed. */
  attempts: number;
  /** The attempts before this one that were begun and have no outcome. */
  unfinished: number;
}

/** A failure that no later attempt would mend. */
export class Undeliverable extends Error {}

/** A failure whose receiver has said when to come back. */
export class Deferred extends Error {
  readonly until: Date;

  constructor(message: string, until: Date) {
    super(message);
    this.until = until;
  }
}

/** A retry by hand gets one more attempt. */
export class StoppedItsNode extends Undeliverable {
  constructor() {
    super(stoppedItsNode("this delivery"));
  }
}

/** Seconds before each retry, as Standard Webhooks suggests: ten attempts over three days. */
const waits = [5, 300, 1800, ...[2, 5, 10, 14, 20, 24].map((hours) => hours * 3600)];

/** Each endpoint is a lane of its own, so that one which hangs holds up no other. */
const openLanes = (sql: Sql, closed: string[]) => sql`(
  select * from (
    select unnest('{fan-out,mail}'::text[]) as lane, null::timestamptz as paused_until
    union all select id, paused_until from webhook) every
  where lane <> all(${closed}::text[]))`;

/** How much news is fanned out together. One command's can be megabytes, and then goes alone. */
export const newsAtOnce = { commands: 200, bytes: 2 ** 20 };

/**
 * Takes the first due delivery of each lane that is not `closed`, and of news as much as can go together, oldest first.
 * A node whose lease ran out while it stalled does not take that delivery a second time.
 */
export function claim(sql: Sql, { closed, inHand }: Record<"closed" | "inHand", string[]>, now: Date, leaseMs: number) {
  return sql<Delivery[]>`
    with due as materialized (
      select head.id, head.unfinished, sum(bytes) over (partition by lane order by due_at, head.id) - bytes as ahead
      from ${openLanes(sql, closed)} lanes, lateral (
        select id, due_at, unfinished, coalesce(octet_length(payload), 0) as bytes from delivery
        where lane = lanes.lane and due_at <= ${now}::timestamptz and id <> all(${inHand}::text[])
          and (paused_until is null or paused_until <= ${now}::timestamptz)
        order by due_at, id limit case lanes.lane when 'fan-out' then ${newsAtOnce.commands}::int else 1 end
        for update skip locked) head),
    claimed as (
      update delivery set lease_id = ${newId()}, due_at = ${later(now, leaseMs)}::timestamptz, unfinished = greatest(unfinished, 1)
      where id = any(array(select id from due where ahead < ${newsAtOnce.bytes}))
      returning id, tenant, root_id as "rootId", lane, notification_id as "notificationId", payload,
        created_at as "createdAt", lease_id as "leaseId", attempts)
    select claimed.*, unfinished from claimed join due using (id) order by "createdAt", id`;
}

export async function nextDue(sql: Sql, closed: string[]): Promise<Date | null> {
  const [next] = await byIndex(
    sql,
    sql<{ at: Date | null }[]>`
    select min(greatest(due_at, paused_until)) as at from ${openLanes(sql, closed)} lanes,
    lateral (select min(due_at) as due_at from delivery where lane = lanes.lane) head where due_at is not null`,
  );
  return next?.at ?? null;
}

/** Deliveries that one claim took from one lane, and so have one lease. */
export type Batch = [Delivery, ...Delivery[]];

export const idsOf = (deliveries: Delivery[]) => deliveries.map(({ id }) => id);

export async function renew(sql: Sql, batch: Batch, until: Date): Promise<void> {
  await sql`update delivery set due_at = ${until}::timestamptz
    where id = any(${idsOf(batch)}::text[]) and lease_id = ${batch[0].leaseId}`;
}

/** Answers with the ids of those that no other node has finished already. */
export async function finish(sql: Sql | TransactionSql, deliveries: Delivery[]): Promise<Set<string>> {
  return new Set(
    idsOf(await sql<Delivery[]>`delete from delivery where id = any(${idsOf(deliveries)}::text[]) returning id`),
  );
}

/** The message comes from another system, so it may be long or hold control characters. */
export const reasonIn = ({ message }: Error) =>
  message
    .replace(/\p{Cc}+/gu, " ")
    .slice(0, 500)
    .toWellFormed();

export async function fail(sql: Sql, { id, leaseId, attempts }: Delivery, error: Error, now: Date): Promise<void> {
  const wait = error instanceof Undeliverable ? undefined : waits[attempts];
  const planned = wait === undefined ? null : later(now, wait * 1000);
  const dueAt = planned && error instanceof Deferred && error.until > planned ? error.until : planned;
  await sql`update delivery set attempts = attempts + 1, error = ${reasonIn(error)}, failed_at = ${now}::timestamptz,
      due_at = ${dueAt}::timestamptz, lease_id = null,
      unfinished = ${error instanceof StoppedItsNode ? mostUnfinished - 1 : 0}
    where id = ${id} and lease_id = ${leaseId}`;
}
