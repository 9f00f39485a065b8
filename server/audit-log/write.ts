import { isDeepStrictEqual } from "node:util";
import { v7 as newId } from "uuid";
import type { AuditAction } from "../../common/audit-actions.ts";
import { canonicalJson, type Json } from "../../engine/base/json.ts";
import { type Connection, query } from "../../engine/host.ts";
import type { Context } from "../platform/context.ts";
import type { Prisma } from "../platform/database/generated/client.ts";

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

export type FieldChanges = Record<string, { before: Json; after: Json }>;

function changesBetween(before: Fields = {}, after: Fields = {}): FieldChanges {
  const pairs = Object.keys({ ...before, ...after }).map(
    (field) => [field, { before: before[field] ?? null, after: after[field] ?? null }] as const,
  );
  return Object.fromEntries(pairs.filter(([, change]) => !isDeepStrictEqual(change.before, change.after)));
}

function rowsFor({ clock }: Pick<Context, "clock">, entries: NewEntry | NewEntry[]): string {
  const at = clock.now().toISOString();
  const rows = [entries].flat().flatMap(({ tenant, actor, action, subject, name, before, after, details }) => {
    const changes = changesBetween(before, after);
    if (before && after && !Object.keys(changes).length) return [];
    const columns = { id: newId(), tenant, at, actor, action, subject };
    return { ...columns, text: canonicalJson({ ...columns, name, changes, details } as Json) };
  });
  return JSON.stringify(rows);
}

const insert = `insert into audit_entry (id, tenant, at, actor, action, subject, text)
  select * from json_to_recordset($1::text::json)
  as entry(id text, tenant text, at timestamptz, actor text, action text, subject text, text text)`;

/**
 * Writes to the audit log, in the transaction of the change. Call it after the change's own writes: it takes a lock that
 * every other writer waits for until the commit.
 */
export async function audit(
  context: Pick<Context, "clock">,
  transaction: Prisma.TransactionClient,
  entries: NewEntry | NewEntry[],
): Promise<void> {
  await transaction.$executeRawUnsafe(insert, rowsFor(context, entries));
}

/** `audit` for a transaction that is not Prisma's. Await the statement, or put it in a batch. */
export const auditStatement = (
  context: Pick<Context, "clock">,
  connection: Connection,
  entries: NewEntry | NewEntry[],
) => query(connection, insert, rowsFor(context, entries));
