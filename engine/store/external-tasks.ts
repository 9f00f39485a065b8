import { later } from "../base/clock.ts";
import { encode } from "../base/stored-value.ts";
import type { TypedValue } from "../base/value.ts";
import type { ExternalTask } from "../runtime/records.ts";
import { type Connection, query } from "./table.ts";
import { externalTasks } from "./tables.ts";

/** Absent filters match everything. */
export interface TopicFilter {
  topic: string;
  lockMs: number;
  businessKey?: string;
  definitionIds?: string[];
  processKeys?: string[];
  versionTag?: string;
  /** "" is the absence of a tenant. */
  tenants?: string[];
  /** Variables of the process instance that must have these values. */
  variables?: Map<string, TypedValue>;
}

export interface Offer {
  topics: TopicFilter[];
  /** The one tenant that exists for the caller. */
  tenant?: string;
}

export type LockedTask = ExternalTask & {
  rootId: string;
  tenant: string;
  processKey: string;
  versionTag: string | null;
  businessKey: string | null;
  /** The position of the first topic filter that it matches. */
  filter: number;
};

/** A topic filter and the caller's tenant, as JSON. Those that want the same tasks have the same text. */
export function wantedBy(filter: TopicFilter, tenant: string | undefined): string {
  const { topic, businessKey, definitionIds, processKeys, versionTag, tenants } = filter;
  const variables = filter.variables && [...filter.variables].map(([name, value]) => ({ name, ...encode(value) }));
  return JSON.stringify({ topic, tenant, businessKey, definitionIds, processKeys, versionTag, tenants, variables });
}

const numeric = "('Integer', 'Long', 'Double', 'Decimal')";

/** `$1` is a list of `wantedBy`. They are data, so that any number and kind of them is one prepared statement. */
const wanted = `wanted as materialized (
  select ordinality::int - 1 as position, * from rows from (jsonb_to_recordset($1::text::jsonb) as (topic text, tenant text,
    "businessKey" text, "definitionIds" text[], "processKeys" text[], "versionTag" text, tenants text[], variables jsonb))
  with ordinality)`;

const matches = `wanted.topic = external_task.topic
  and (wanted.tenant is null or external_task.tenant = wanted.tenant)
  and ("businessKey" is null or business_key = "businessKey")
  and ("definitionIds" is null or definition.id = any("definitionIds"))
  and ("processKeys" is null or key = any("processKeys"))
  and ("versionTag" is null or version_tag = "versionTag")
  and (tenants is null or external_task.tenant = any(tenants))
  and (variables is null or not exists (
    select from jsonb_to_recordset(variables) asked(name text, type text, text text) where not exists (
      select from variable where root_id = external_task.root_id and scope_id = external_task.instance_id and live
      and variable.name = asked.name and case when asked.type in ${numeric} and variable.type in ${numeric}
        then variable.text::numeric = asked.text::numeric else variable.type = asked.type and variable.text = asked.text end)))`;

/** The tasks that are wanted once no lock holds them, each with the positions of the `filters` that it matches. `$2` has their topics. */
const offered = `external_task join process_instance on process_instance.id = instance_id
  join definition on definition.id = external_task.definition_id join process on process.id = process_id
  cross join lateral (select array_agg(position order by position) as filters from wanted where ${matches}) matching
  where external_task.topic = any($2::text[]) and retries is distinct from 0 and not process_instance.suspended
  and filters is not null`;

const isFree = "(locked_until is null or locked_until <= $3::timestamptz)";

export interface Locking {
  workerId: string;
  most: number;
  byPriority: boolean;
  newestFirst: boolean;
  now: Date;
}

/** One statement, in which racing workers pass over each other's rows, so no two get the same task. */
export function lockOffered(connection: Connection, { topics, tenant }: Offer, locking: Locking) {
  const { workerId, most, byPriority, newestFirst, now } = locking;
  const age = newestFirst ? "desc" : "asc";
  const order = `${byPriority ? "priority desc," : ""} created_at ${age}, external_task.id ${age}`;
  return query<LockedTask>(
    connection,
    `with ${wanted},
     chosen as materialized (
       select external_task.id, filters[1] as filter, key, version_tag, business_key from ${offered} and ${isFree}
       order by ${order} limit $4 for no key update of external_task skip locked),
     locked as (
       update external_task set worker_id = $5, locked_until = ($6::text[])[filter + 1]::timestamptz
       from chosen where external_task.id = chosen.id returning external_task.*, filter, key, version_tag, business_key)
     select ${externalTasks.columns}, root_id as "rootId", tenant, filter, key as "processKey",
       version_tag as "versionTag", business_key as "businessKey" from locked external_task order by ${order}`,
    `[${topics.map((filter) => wantedBy(filter, tenant))}]`,
    topics.map(({ topic }) => topic),
    ...[now, most, workerId],
    topics.map(({ lockMs }) => later(now, lockMs).toISOString()),
  );
}

/** Tasks of one topic that the same filters match. */
export interface Supply {
  topic: string;
  /** Positions among those that were asked about. */
  filters: number[];
  free: number;
  /** When the first lock or retry wait on the others ends. */
  nextAt: Date | null;
}

/** `filters` are from `wantedBy`. */
export function supplyOf(connection: Connection, filters: string[], topics: string[], now: Date) {
  return query<Supply>(
    connection,
    `with ${wanted}
     select external_task.topic, filters, count(*) filter (where ${isFree})::int as free,
       min(locked_until) filter (where not ${isFree}) as "nextAt"
     from ${offered} group by external_task.topic, filters`,
    ...[`[${filters}]`, topics, now],
  );
}
