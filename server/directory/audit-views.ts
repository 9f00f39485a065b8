import type { AuditFacts } from "../../common/audit-text.ts";
import type { Json } from "../../engine/base/json.ts";
import { nameIn } from "../../engine/base/language.ts";
import type { Context } from "../platform/context.ts";
import { nameSql, processNameSql } from "../platform/language.ts";
import { peopleNamed } from "./names.ts";

export interface StoredEntry {
  sequence: number;
  text: string;
  hash: string;
}

export interface EntryView extends AuditFacts, StoredEntry {
  id: string;
  tenant: string;
  at: Date;
  subject: string;
  name: string | null;
  details: Record<string, Json>;
}

type Written = Omit<EntryView, "at" | "actor"> & { at: string; actor: string | null };

/** An entry's subject in the reader's language, if it is still called as it was then. */
async function subjectNamer(context: Context, entries: Written[]) {
  const { sql, language } = context;
  const ids = [...new Set(entries.map(({ subject }) => subject))];
  const among = (kind: string, table: string) => sql`select ${kind}::text as kind, tenant, id, name,
    ${nameSql(context, table)} as shown from ${sql(table)} where id = any(${ids}::text[])`;
  const rows = language
    ? await sql<Record<"kind" | "tenant" | "id" | "name" | "shown", string>[]>`${among("person", "person")}
        union all ${among("group", "person_group")} union all ${among("department", "department")}
        union all select 'process', tenant, key, name, ${processNameSql(context)} from process
        join definition on process_id = process.id and version = latest_version where key = any(${ids}::text[])`
    : [];
  const shown = new Map(
    rows.map(({ kind, tenant, id, name, shown }) => [JSON.stringify([kind, tenant, id, name]), shown]),
  );
  return ({ action, tenant, subject, name }: Written) =>
    shown.get(JSON.stringify([action.split(".")[0], tenant, subject, name])) ?? name;
}

/** Entries of the audit log, with the directory's names. All is read from the text, which is what the chain covers. */
export async function entryViews(context: Context, rows: StoredEntry[]): Promise<EntryView[]> {
  const entries = rows.map((row) => ({ name: null, details: {}, ...JSON.parse(row.text), ...row }) as Written);
  const departmentsIn = ({ changes: { departmentId, parentId } }: Written) =>
    Object.values(departmentId ?? parentId ?? {}).flatMap((id) => (typeof id === "string" ? id : []));
  // An actor acted in the entry's tenant, so their name is no secret there, whatever they are by now.
  const named = await peopleNamed(
    context,
    undefined,
    entries.map(({ actor }) => actor),
  );
  const stored = await context.prisma.department.findMany({ where: { id: { in: entries.flatMap(departmentsIn) } } });
  const subjectName = await subjectNamer(context, entries);
  return entries.map((entry) => {
    const own = stored.filter(({ id, tenant }) => tenant === entry.tenant && departmentsIn(entry).includes(id));
    return {
      ...entry,
      name: subjectName(entry),
      at: new Date(entry.at),
      actor: entry.actor === null ? null : named(entry.actor),
      departments: Object.fromEntries(own.map((department) => [department.id, nameIn(department, context.language)])),
    };
  });
}
