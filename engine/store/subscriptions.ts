import { later } from "../base/clock.ts";
import { newId } from "../base/ids.ts";
import { Refusal } from "../base/refusal.ts";
import { encode } from "../base/stored-value.ts";
import type { TypedValue } from "../base/value.ts";
import { type ProcessModel, startsOf } from "../model/graph.ts";
import { defaultAttempts, defaultLeaseMs } from "../runtime/new-job.ts";
import type { Broadcast, Subscription } from "../runtime/records.ts";
import { activeTriggers } from "./flow-triggers.ts";
import { type Connection, query, type Statement } from "./table.ts";
import { subscriptions } from "./tables.ts";

/** Every version keeps the rows of its start events, so that deleting the newest brings the one before it back. */
const isListening = `case when subscription.root_id is null
  then exists (select from definition join process on process.id = process_id
    where definition.id = subscription.definition_id and version = latest_version and not deleted and not suspended)
  else exists (select from instance where instance.id = subscription.root_id and not suspended) end`;

export function startSubscriptionsOf(model: ProcessModel, definitionId: string, createdAt: Date): Subscription[] {
  return startsOf(model).flatMap(({ id: elementId, trigger }) => {
    const kind = model.executable && trigger?.kind;
    if (kind !== "message" && kind !== "signal" && kind !== "conditional") return [];
    const name = trigger?.kind === "message" || trigger?.kind === "signal" ? (trigger.name.fixedText ?? "") : elementId;
    const isLocal = trigger?.kind === "signal" && trigger.isLocal;
    return { id: newId(), instanceId: null, definitionId, tokenId: null, elementId, kind, name, isLocal, createdAt };
  });
}

/** A message goes to one receiver, so a second process that began with it would keep both from ever starting. */
export async function refuseRivalStarts(connection: Connection, definitionIds: string[]): Promise<void> {
  const [rival] = await query<{ name: string; key: string }>(
    connection,
    `select subscription.name, (select key from definition join process on process.id = process_id
       where definition.id = subscription.definition_id) as key
     from subscription join subscription own using (tenant, kind, name)
     where kind = 'message' and own.root_id is null and own.definition_id = any($1::text[])
       and subscription.root_id is null and subscription.definition_id <> own.definition_id and ${isListening} limit 1`,
    definitionIds,
  );
  if (rival)
    throw new Refusal("invalid-input", `The message "${rival.name}" already starts the process "${rival.key}".`);
}

/** Removes subscriptions, and the jobs that were bringing them a signal. */
export function removeSubscriptions(connection: Connection, rootId: string, ids: string[]): Statement[] {
  if (!ids.length) return [];
  const text = "delete from job where root_id = $1 and kind = 'event' and data->>'subscription' = any($2::text[])";
  return [...subscriptions.remove(connection, ids), query(connection, text, rootId, ids)];
}

/**
 * Makes a job for each subscription to a signal, so that the thrower's commit is also the promise to deliver. Unless it
 * is async they are leased to the thrower, who does them next. With no `tenant` it reaches every tenant.
 */
export function broadcast(
  connection: Connection,
  signal: Broadcast,
  from: { tenant?: string; id?: string },
  now: Date,
) {
  const { name, starts, isAsync, ...data } = signal;
  return query<{ id: string }>(
    connection,
    `insert into job (id, tenant, root_id, instance_id, definition_id, token_id, element_id, kind, data, priority, retries,
       created_at, due_at, lease_id, lease_until)
     select gen_random_uuid()::text, tenant, root_id, instance_id, definition_id, token_id, element_id, 'event',
       $4::text::jsonb || jsonb_build_object('subscription', id, 'values', preset || ($4::text::jsonb->'values')),
       0, $5, $6, $6, $7, $8
     from (
       select id, created_at, tenant, root_id, instance_id, definition_id, token_id, element_id, '[]'::jsonb as preset from subscription
       where $9::text is null and kind = 'signal' and name = $1 and not is_local and tenant = coalesce($2, tenant)
         and ($3::text is null or root_id is distinct from $3) and ${isListening}
       union all select id, created_at, tenant, null, null, definition_id, null, null, variables from ${activeTriggers}
       where $9 is null and kind = 'event' and "on" = $1 and tenant = coalesce($2, tenant)
       union all select '', $6::timestamptz, $2, null, null, $9, null, null, '[]' where $9 is not null) receiver
     order by created_at, id returning id`,
    ...[name, from.tenant ?? null, from.id ?? null, JSON.stringify(data), defaultAttempts, now],
    ...(isAsync ? [null, null] : [newId(), later(now, defaultLeaseMs)]),
    starts ?? null,
  );
}

/** Whom a message is for. What is left out narrows nothing. */
export interface Addressee {
  name?: string;
  tenant?: string;
  businessKey?: string;
  instanceId?: string;
  /** Variables of the process instance that must have these values. */
  keys?: Map<string, TypedValue>;
  /** Variables of the waiting token itself that must have these values. */
  localKeys?: Map<string, TypedValue>;
}

export type Listening = Subscription & { rootId: string | null };

const columns = `${subscriptions.columns}, subscription.root_id as "rootId"`;

/** Numbers match by value whatever their type, and text never matches a number. */
const hasValues = (parameter: string, scope: string) => `not exists (
  select from json_to_recordset(${parameter}::text::json) as wanted(name text, type text, text text) where not exists (
    select from variable where variable.root_id = subscription.root_id and scope_id = subscription.${scope} and live
      and variable.name = wanted.name and variable.text = wanted.text
      and (variable.type = wanted.type or array[variable.type, wanted.type] <@ array['Integer', 'Long', 'Double', 'Decimal'])))`;

export function waitingFor(connection: Connection, to: Addressee, most: number) {
  const written = (keys: Addressee["keys"] = new Map()) =>
    JSON.stringify([...keys].map(([name, value]) => ({ name, ...encode(value) })));
  return query<Listening>(
    connection,
    `select ${columns} from subscription join process_instance on process_instance.id = instance_id
     where kind = 'message' and ($1::text is null or name = $1) and subscription.tenant = coalesce($2, subscription.tenant)
       and ($3::text is null or business_key = $3) and ($4::text is null or instance_id = $4) and not suspended
       and ${hasValues("$5", "instance_id")} and ${hasValues("$6", "token_id")}
     order by created_at, subscription.id limit $7`,
    ...[
      to.name ?? null,
      to.tenant ?? null,
      to.businessKey ?? null,
      to.instanceId ?? null,
      written(to.keys),
      written(to.localKeys),
      most,
    ],
  );
}

export function startsFor(
  connection: Connection,
  kind: Subscription["kind"],
  { name, tenant }: Pick<Addressee, "name" | "tenant">,
) {
  return query<Listening>(
    connection,
    `select ${columns} from subscription where root_id is null and kind = $1 and name = coalesce($2, name)
       and tenant = coalesce($3, tenant) and ${isListening} order by created_at, id`,
    ...[kind, name ?? null, tenant ?? null],
  );
}
