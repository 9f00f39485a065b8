import { isDeepStrictEqual } from "node:util";
import type { AuditAction } from "../../common/audit-actions.ts";
import type { FieldChanges } from "../../common/audit-text.ts";
import { newId } from "../../engine/base/ids.ts";
import { canonicalJson, type Json } from "../../engine/base/json.ts";
import { type Connection, query } from "../../engine/host.ts";
import type { Context } from "../platform/context.ts";
import type { Prisma } from "../platform/database/generated/client.ts";
import { paced, partsOf } from "../platform/pacing.ts";
import { noticesAmong, type Written } from "./notices.ts";

export type Fields = Record<string, Json | undefined>;

/** Nothing in an entry can ever be taken out again, so it holds no secret, and no text that might be one. */
export interface NewEntry {
  tenant: string;
  /** An account's id, `commandLine`, or null if nobody is known to have done it. */
  actor: string | null;
  action: AuditAction;
  /** The id of the person, group or other thing that it is about. */
  subject: string;
  /** What the subject is called, where its id does not say. */
  name?: string;
  /** Only the fields that differ are kept. Given both, and no difference, there is no entry. */
  before?: Fields;
  after?: Fields;
  /** How it came about, such as the way of signing in, or the address that a call came from. */
  details?: Fields;
}

function changesBetween(before: Fields = {}, after: Fields = {}): FieldChanges {
  const pairs = Object.keys({ ...before, ...after }).map(
    (field) => [field, { before: before[field] ?? null, after: after[field] ?? null }] as const,
  );
  return Object.fromEntries(pairs.filter(([, change]) => !isDeepStrictEqual(change.before, change.after)));
}

type Writer = Pick<Context, "clock"> & Partial<Pick<Context, "settings">>;

const writtenAt = (at: Date) => {
  const time = at.toISOString();
  return ({ tenant, actor, action, subject, name, before, after, details }: NewEntry) => {
    const changes = changesBetween(before, after);
    if (before && after && !Object.keys(changes).length) return [];
    return { id: newId(), tenant, at: time, actor, action, subject, name, changes, details };
  };
};

function parametersFor({ settings }: Writer, written: Written[], noticeOf = noticesAmong(written)) {
  const rows = written.map((entry) => ({
    ...entry,
    changes: undefined,
    text: canonicalJson(entry as unknown as Json),
  }));
  return [JSON.stringify(rows), JSON.stringify(written.flatMap(noticeOf)), Boolean(settings?.mail)];
}

const insert = `with entry as (
    insert into audit_entry (id, tenant, at, actor, action, subject, text)
    select * from json_to_recordset($1::text::json)
    as entry(id text, tenant text, at timestamptz, actor text, action text, subject text, text text)
    returning id, tenant, at, actor, subject),
  notice as materialized (
    select given.id, given.entry, mail, entry.tenant, at, actor, person.id as reader, coalesce(given.kind, 'account-changed') as kind,
      case when given.kind is not null and exists (select from preference where person_id = person.id and not preference.mail) then null
        when active or "reachesLeaver" then coalesce(address, email) end as address
    from json_to_recordset($2::text::json) as given(id text, entry text, mail text, address text, "reachesLeaver" bool, reader text, kind text)
    join entry on entry.id = given.entry join person on person.id = coalesce(given.reader, subject)),
  told as (
    insert into notification (id, tenant, person_id, kind, actor, at, audit_entry_id)
    select id, tenant, reader, kind, actor, at, entry from notice)
  insert into delivery (id, tenant, lane, notification_id, payload, created_at, due_at)
  select mail, tenant, 'mail', id, address, at, at from notice where $3::bool and mail is not null and address is not null`;

/**
 * Writes to the audit log, in the transaction of the change, and tells people of changes to their own account. Call it after
 * the change's own writes: it takes a lock that every other writer waits for until the commit.
 */
export async function audit(
  context: Writer,
  transaction: Prisma.TransactionClient,
  entries: NewEntry | NewEntry[],
): Promise<void> {
  const written = await paced([entries].flat(), writtenAt(context.clock.now()));
  const noticeOf = noticesAmong(written);
  // All are made ready before the first takes the lock.
  const parts = await paced(partsOf(written), (part) => ({ parameters: parametersFor(context, part, noticeOf) }));
  for (const { parameters } of parts) await transaction.$executeRawUnsafe(insert, ...parameters);
}

/** `audit` for a transaction that is not Prisma's. Await the statement, or put it in a batch. */
export const auditStatement = (context: Writer, connection: Connection, entries: NewEntry | NewEntry[]) =>
  query(connection, insert, ...parametersFor(context, [entries].flat().flatMap(writtenAt(context.clock.now()))));
