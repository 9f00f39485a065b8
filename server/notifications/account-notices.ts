import type { Fragment } from "postgres";
import type { AccountFacts } from "../../common/audit-text.ts";
import { entryViews, type StoredEntry } from "../directory/audit-views.ts";
import type { Context } from "../platform/context.ts";
import { byIndex } from "../platform/database/by-index.ts";

/** Tells a person of one entry of the audit log about their own account, or about their standing in. `audit-log/write.ts` stores it with the entry. */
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
  return entries.map(({ at, actor, subject, name, action, changes, departments }, index) => ({
    id: String(rows[index]?.id),
    kind: rows[index]?.kind ?? "account-changed",
    subject: { id: subject, name: name ?? subject },
    at,
    unread: Boolean(rows[index]?.unread),
    actor,
    action,
    changes,
    departments,
  }));
}
