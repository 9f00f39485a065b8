import type { Fragment } from "postgres";
import type { AccountFacts } from "../../common/audit-text.ts";
import { type EntryView, entryViews, type StoredEntry } from "../directory/audit-views.ts";
import type { Context } from "../platform/context.ts";
import { byIndex } from "../platform/database/by-index.ts";
import { processNameSql } from "../platform/language.ts";

/** Tells a person of one entry of the audit log about their own account, their standing in, or a version of theirs. `audit-log/write.ts` stores it with the entry. */
export interface AccountNotice extends AccountFacts {
  id: string;
  at: Date;
  unread: boolean;
}

/** The newest first. */
export async function accountNoticesWhere(
  context: Context,
  condition: Fragment,
  limit: number,
): Promise<AccountNotice[]> {
  const rows = await byIndex(
    context.sql,
    context.sql<(StoredEntry & Pick<AccountNotice, "id" | "kind" | "unread">)[]>`
    select id, kind, read_at is null as unread, entry.*
    from notification, lateral (select sequence, text, hash from audit_entry where id = audit_entry_id) entry
    where audit_entry_id is not null and ${condition} order by at desc, id desc limit ${limit}`,
    { sorts: false },
  );
  const entries = await entryViews(
    context,
    rows.map(({ id: _, unread: __, kind: ___, ...entry }) => entry),
  );
  const processes = await processesIn(context, entries);
  return entries.map(({ at, actor, tenant, subject, name, action, changes, names, details }, index) => ({
    id: String(rows[index]?.id),
    kind: rows[index]?.kind ?? "account-changed",
    subject: (isAboutProcess({ action }) && processes(tenant, subject)) || { id: subject, name: name ?? subject },
    overVersion: details.overVersion as number | undefined,
    at,
    unread: Boolean(rows[index]?.unread),
    actor,
    action,
    changes,
    names,
  }));
}

const isAboutProcess = ({ action }: Pick<EntryView, "action">) => action.startsWith("process.");

/** The log names a process by its key. */
async function processesIn(context: Context, entries: EntryView[]) {
  const keys = entries.filter(isAboutProcess).map(({ subject }) => subject);
  const found = keys.length
    ? await context.sql<Record<"id" | "name" | "tenant" | "key", string>[]>`
      select process.id, ${processNameSql(context)} as name, tenant, key from process
      join definition on process_id = process.id and version = latest_version where key = any(${keys}::text[])`
    : [];
  return (tenant: string, key: string) => {
    const process = found.find((each) => each.tenant === tenant && each.key === key);
    return process && { id: process.id, name: process.name };
  };
}
