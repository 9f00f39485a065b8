import type { Fragment, Sql } from "postgres";
import { later } from "../base/clock.ts";
import { encode } from "../base/stored-value.ts";
import type { TypedValue } from "../base/value.ts";
import type { ExternalTask } from "../runtime/records.ts";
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

const numeric = ["Integer", "Long", "Double", "Decimal"];

function hasValue(sql: Sql, name: string, value: TypedValue): Fragment {
  const { type, text } = encode(value);
  const isEqual = numeric.includes(type)
    ? sql`case when type = any(${numeric}::text[]) then text::numeric = ${text}::text::numeric end`
    : sql`type = ${type} and text = ${text}`;
  return sql`exists (select from variable
    where root_id = external_task.root_id and scope_id = external_task.instance_id and live and name = ${name} and ${isEqual})`;
}

function matches(sql: Sql, filter: TopicFilter): Fragment {
  const { topic, businessKey, definitionIds, processKeys, versionTag, tenants, variables = [] } = filter;
  const conditions = [
    businessKey !== undefined && sql`business_key = ${businessKey}`,
    definitionIds && sql`definition.id = any(${definitionIds}::text[])`,
    processKeys && sql`key = any(${processKeys}::text[])`,
    versionTag !== undefined && sql`version_tag = ${versionTag}`,
    tenants && sql`external_task.tenant = any(${tenants}::text[])`,
    ...[...variables].map(([name, value]) => hasValue(sql, name, value)),
  ];
  return conditions.reduce<Fragment>((all, each) => (each ? sql`${all} and ${each}` : all), sql`topic = ${topic}`);
}

/** The tasks that are this caller's to take once no lock holds them. */
function offered(sql: Sql, { topics, tenant }: Offer) {
  const filter = sql`case ${topics.map((each, index) => sql` when ${matches(sql, each)} then ${index}::int`)} end`;
  const from = sql`external_task join process_instance on process_instance.id = instance_id
    join definition on definition.id = external_task.definition_id join process on process.id = process_id
    where topic = any(${topics.map(({ topic }) => topic)}::text[]) and retries is distinct from 0 and not process_instance.suspended
    and ${tenant === undefined ? sql`true` : sql`external_task.tenant = ${tenant}`} and ${filter} is not null`;
  return { filter, from };
}

export interface Locking {
  workerId: string;
  most: number;
  byPriority: boolean;
  newestFirst: boolean;
  now: Date;
}

/** One statement, in which racing workers pass over each other's rows, so no two get the same task. */
export function lockOffered(sql: Sql, offer: Offer, { workerId, most, byPriority, newestFirst, now }: Locking) {
  const { filter, from } = offered(sql, offer);
  const age = newestFirst ? sql`desc` : sql`asc`;
  const order = sql`${byPriority ? sql`priority desc,` : sql``} created_at ${age}, external_task.id ${age}`;
  const ends = offer.topics.map(({ lockMs }) => later(now, lockMs).toISOString());
  return sql<LockedTask[]>`
    with chosen as materialized (
      select external_task.id, ${filter} as filter, key, version_tag, business_key from ${from}
      and (locked_until is null or locked_until <= ${now}::timestamptz)
      order by ${order} limit ${most} for no key update of external_task skip locked),
    locked as (
      update external_task set worker_id = ${workerId}, locked_until = (${ends}::text[])[filter + 1]::timestamptz
      from chosen where external_task.id = chosen.id returning external_task.*, filter, key, version_tag, business_key)
    select ${sql.unsafe(externalTasks.columns)}, root_id as "rootId", tenant, filter, key as "processKey",
      version_tag as "versionTag", business_key as "businessKey" from locked external_task order by ${order}`;
}

/** When the first lock or retry wait on such a task ends. A time that has passed means that one is free. */
export async function nextOffer(sql: Sql, offer: Offer): Promise<Date | null> {
  const [row] = await sql<
    { at: Date | null }[]
  >`select min(coalesce(locked_until, 'epoch')) as at from ${offered(sql, offer).from}`;
  return row?.at ?? null;
}
