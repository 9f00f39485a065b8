import type { Fragment } from "postgres";
import type { AuditFacts } from "../../common/audit-text.ts";
import { entryViews, type StoredEntry } from "../directory/audit-views.ts";
import type { Context } from "../platform/context.ts";
import { byIndex } from "../platform/database/by-index.ts";

/** Tells a person of one entry of the audit log about their own account. `audit-log/write.ts` stores it with the entry. */
export interface AccountNotice extends AuditFacts {
  id: string;
  kind: "account-changed";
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
    context.sql<(StoredEntry & { id: string; unread: boolean })[]>`
    select id, read_at is null as unread, entry.*
    from notification, lateral (select sequence, text, hash from audit_entry where id = audit_entry_id) entry
    where audit_entry_id is not null and ${condition} order by at desc, id desc limit ${limit}`,
    { sorts: false },
  );
  const entries = await entryViews(
    context,
    rows.map(({ id: _, unread: __, ...entry }) => entry),
  );
  return entries.map(({ at, actor, action, changes, departments }, index) => ({
    id: String(rows[index]?.id),
    kind: "account-changed",
    at,
    unread: Boolean(rows[index]?.unread),
    actor,
    action,
    changes,
    departments,
  }));
}
