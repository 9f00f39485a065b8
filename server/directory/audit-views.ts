import { type AuditFacts, type FieldNames, namedFields, nameWithId } from "../../common/audit-text.ts";
import type { Json } from "../../engine/base/json.ts";
import type { Context } from "../platform/context.ts";
import { nameSql, processNameSql } from "../platform/language.ts";
import { isKnownIn, peopleNamed } from "./names.ts";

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

/** An entry's subject in the reader's language, if it is still called as it was then. A process's entry has no name of its own. */
async function subjectNamer(context: Context, entries: Written[]) {
  const { sql, language } = context;
  const ids = [...new Set(entries.map(({ subject }) => subject))];
  const among = (kind: string, table: string) => sql`select ${kind}::text as kind, tenant, id, name,
    ${nameSql(context, table)} as shown from ${sql(table)} where id = any(${ids}::text[])`;
  const rows = language
    ? await sql<Record<"kind" | "tenant" | "id" | "name" | "shown", string>[]>`${among("person", "person")}
        union all ${among("group", "person_group")} union all ${among("department", "department")}
        union all select 'process', tenant, key, null, ${processNameSql(context)} from process
        join definition on process_id = process.id and version = latest_version where key = any(${ids}::text[])`
    : [];
  const shown = new Map(
    rows.map(({ kind, tenant, id, name, shown }) => [JSON.stringify([kind, tenant, id, name]), shown]),
  );
  return ({ action, tenant, subject, name }: Written) =>
    shown.get(JSON.stringify([action.split(".")[0], tenant, subject, name])) ?? name;
}

function idsIn({ changes, details }: Written, field: string): string[] {
  const values = [changes[field]?.before, changes[field]?.after, details[field]].flat();
  return [...new Set(values.filter((id) => typeof id === "string"))];
}

/** Names what an entry gives by id, as far as the entry's own tenant knows it. */
async function fieldNamer(context: Context, entries: Written[]) {
  const { sql } = context;
  const among = (kind: keyof typeof namedFields, table: string, isKnown = sql`${sql(table)}.tenant = given.tenant`) => {
    const given = entries.flatMap((entry) =>
      namedFields[kind].flatMap((field) => idsIn(entry, field).map((id) => ({ tenant: entry.tenant, id }))),
    );
    return sql`select distinct ${kind}::text as kind, given.tenant, given.id, ${nameSql(context, table)} as name
      from unnest(${given.map(({ tenant }) => tenant)}::text[], ${given.map(({ id }) => id)}::text[]) given (tenant, id)
      join ${sql(table)} on ${sql(table)}.id = given.id and ${isKnown}`;
  };
  const rows = await sql<Record<"kind" | "tenant" | "id" | "name", string>[]>`
    ${among("person", "person", isKnownIn(sql, sql`given.tenant`))}
    union all ${among("group", "person_group")} union all ${among("department", "department")}`;
  const found = new Map(rows.map(({ kind, tenant, id, name }) => [JSON.stringify([kind, tenant, id]), name]));

  function namesOf(entry: Written, kind: string, field: string) {
    const named = idsIn(entry, field).flatMap((id) => {
      const name = found.get(JSON.stringify([kind, entry.tenant, id]));
      return name === undefined ? [] : { id, name };
    });
    // A change from one Wei Zhang to another must not read as none. A department's id would tell nobody anything.
    const lastCalled = new Map(named.map(({ id, name }) => [name, id]));
    const shared = new Set(named.filter(({ id, name }) => lastCalled.get(name) !== id).map(({ name }) => name));
    return named.map(({ id, name }) => [id, shared.has(name) && kind !== "department" ? nameWithId(name, id) : name]);
  }
  return (entry: Written): FieldNames =>
    Object.fromEntries(
      Object.entries(namedFields)
        .flatMap(([kind, fields]) => fields.map((field) => [field, namesOf(entry, kind, field)] as const))
        .flatMap(([field, names]) => (names.length ? [[field, Object.fromEntries(names)]] : [])),
    );
}

/** Entries of the audit log, with the directory's names. All is read from the text, which is what the chain covers. */
export async function entryViews(context: Context, rows: StoredEntry[]): Promise<EntryView[]> {
  if (!rows.length) return [];
  const entries = rows.map((row) => ({ name: null, details: {}, ...JSON.parse(row.text), ...row }) as Written);
  // An actor acted in the entry's tenant, so their name is no secret there, whatever they are by now.
  const named = await peopleNamed(
    context,
    undefined,
    entries.map(({ actor }) => actor),
  );
  const namesIn = await fieldNamer(context, entries);
  const subjectName = await subjectNamer(context, entries);
  return entries.map((entry) => ({
    ...entry,
    name: subjectName(entry),
    at: new Date(entry.at),
    actor: entry.actor === null ? null : named(entry.actor),
    names: namesIn(entry),
  }));
}
