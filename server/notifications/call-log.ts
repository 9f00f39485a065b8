import type { Sql } from "postgres";
import { z } from "zod";
import type { WebhookEventType } from "../../common/webhook-events.ts";
import { later } from "../../engine/base/clock.ts";
import type { Named } from "../../engine/base/named.ts";
import { Refusal } from "../../engine/base/refusal.ts";
import { peopleNamed } from "../directory/names.ts";
import { tenantOf, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { byIndex } from "../platform/database/by-index.ts";
import { clearRows } from "../platform/database/clearing.ts";
import { parseInput, reference } from "../platform/input.ts";
import { processNameSql } from "../platform/language.ts";
import { beforeEverything, cursor, type Page, pageOf, pageSize, positionAt } from "../platform/paging.ts";
import type { Delivery } from "./queue.ts";

// What became of each call to an endpoint. It keeps no address, header or body, of the call or of its answer.

export const callStates = ["waiting", "delivered", "retrying", "failed"] as const;

interface Outcome {
  /** Like "HTTP 204", or why there was no answer. */
  answer: string;
  isDelivered: boolean;
  durationMs: number;
}

export interface Attempt extends Omit<Outcome, "durationMs"> {
  at: Date;
  /** Null for one that was made before this log was kept. */
  durationMs: number | null;
  /** The admin who asked for it. */
  retriedBy: Named | null;
}

export interface WebhookCall {
  /** The `webhook-id` that the receiver sees. */
  id: string;
  webhookId: string;
  event: WebhookEventType | "webhook.test";
  request: { id: string; number: string; title: string } | null;
  state: (typeof callStates)[number];
  createdAt: Date;
  /** Oldest first. */
  attempts: Attempt[];
  nextAttemptAt: Date | null;
}

const keptMs = 30 * 86_400_000;
/** Ten are made unasked, and the rest are retries by hand. */
const mostAttempts = 30;

/** An endpoint that is deleted meanwhile takes its log with it. */
export async function logAttempt(sql: Sql, delivery: Delivery, outcome: Outcome, now: Date): Promise<void> {
  const { id, lane, rootId, payload, createdAt } = delivery;
  const attempt = { at: now, answer: outcome.answer, isDelivered: outcome.isDelivered, durationMs: outcome.durationMs };
  await sql`
    insert into webhook_call (id, tenant, webhook_id, root_id, event, created_at, at, delivered, attempts)
    select ${id}, tenant, id, ${rootId}, ${JSON.parse(String(payload)).type}, ${createdAt}::timestamptz, ${now}::timestamptz,
      ${outcome.isDelivered}::boolean, ${JSON.stringify([attempt])}::text::jsonb
    from webhook where id = ${lane} for key share
    on conflict (id) do update set at = excluded.at, delivered = webhook_call.delivered or excluded.delivered, retried_by = null,
      attempts = (webhook_call.attempts - ${mostAttempts - 1}::int)
        || jsonb_set(excluded.attempts, '{0,retriedBy}', coalesce(to_jsonb(webhook_call.retried_by), 'null'))`;
}

export const callFilters = z.object({
  webhook: reference.optional(),
  state: z.enum(callStates).optional(),
  after: cursor.optional(),
});

type Stored = Omit<WebhookCall, "attempts"> & {
  at: Date;
  attempts: (Omit<Attempt, "at" | "retriedBy"> & { at: string; retriedBy?: string | null })[];
};

async function callsWhere(context: Context, viewer: Viewer, filters: z.output<typeof callFilters> & { id?: string }) {
  const { sql } = context;
  const { id, webhook, state, after = beforeEverything } = filters;
  const any = sql`true`;
  // The queue knows whether a call will be tried again, so the log cannot disagree with it.
  const rows = await byIndex(
    sql,
    sql<Stored[]>`
    select page.*, (select json_build_object('id', instance.id, 'number', number::text, 'title', ${processNameSql(context)})
      from instance join definition on definition.id = definition_id where instance.id = page.root_id) as request
    from (
      select call.id, webhook_id as "webhookId", event, root_id, created_at as "createdAt", at, attempts, found.*
      from webhook_call call
      cross join lateral (select case when not delivered then (select due_at from delivery where id = call.id) end offset 0) queued (due_at)
      cross join lateral (select due_at as "nextAttemptAt", case when delivered then 'delivered' when due_at is null then 'failed'
        when attempts = '[]' then 'waiting' else 'retrying' end as state) found
      where tenant = coalesce(${tenantOf(viewer) ?? null}, tenant) and ${id ? sql`call.id = ${id}` : any}
        and ${webhook ? sql`webhook_id = ${webhook}` : any}
        and ${state ? sql`state = ${state}` : any} and ${state && state !== "delivered" ? sql`not delivered` : any}
        and (at, call.id) < (${after.at}::timestamptz, ${after.id})
      order by at desc, call.id desc limit ${pageSize + 1}) page`,
    { sorts: Boolean(id) },
  );
  const admins = rows.flatMap(({ attempts }) => attempts.map(({ retriedBy }) => retriedBy));
  const person = await peopleNamed(context, tenantOf(viewer), admins);
  const { items, next } = pageOf([...rows], pageSize, ({ at, id }) => positionAt(at, id));
  const calls = items.map(
    ({ id, webhookId, event, request, state, createdAt, attempts, nextAttemptAt }): WebhookCall => ({
      id,
      webhookId,
      event,
      request,
      state,
      createdAt,
      attempts: attempts.map((each) => ({
        ...each,
        at: new Date(each.at),
        retriedBy: each.retriedBy ? person(each.retriedBy) : null,
      })),
      nextAttemptAt,
    }),
  );
  return { items: calls, next };
}

/** By their last attempts, newest first. A call is listed from its first attempt, and a test at once. */
export const listWebhookCalls = (
  context: Context,
  viewer: Viewer,
  input: Record<string, unknown>,
): Promise<Page<WebhookCall>> => callsWhere(context, viewer, parseInput(callFilters, input));

export async function readWebhookCall(context: Context, viewer: Viewer, id: string): Promise<WebhookCall> {
  const [call] = (await callsWhere(context, viewer, { id: parseInput(reference, id) })).items;
  if (!call) throw new Refusal("not-found", "There is no such call in the log.");
  return call;
}

/** A call that can still be retried stays for as long as its delivery does. */
export const forgetOldCalls = ({ sql, clock }: Context) =>
  clearRows(
    sql,
    "webhook_call",
    sql`at < ${later(clock.now(), -keptMs)}::timestamptz and not exists (select from delivery where id = webhook_call.id)`,
  );
