import type { Sql, TransactionSql } from "postgres";
import type { Migration } from "../../engine/host.ts";

type Connection = Sql | TransactionSql;

export interface Table {
  name: string;
  /** Without those that the database computes. */
  columns: { name: string; type: string }[];
}

export const quoted = (name: string) => `"${name.replaceAll('"', '""')}"`;

export function tablesIn(sql: Connection): PromiseLike<Table[]> {
  return sql<Table[]>`
    select relname as name, (
      select coalesce(json_agg(json_build_object('name', attname, 'type', format_type(atttypid, atttypmod)) order by attnum), '[]')
      from pg_attribute where attrelid = pg_class.oid and attnum > 0 and not attisdropped and attgenerated = '') as columns
    from pg_class join pg_namespace on pg_namespace.oid = relnamespace
    where nspname = current_schema() and relkind in ('r', 'p') and not relispartition order by relname`;
}

/** Each with the table whose column it fills, if there is one. */
export function sequencesIn(sql: Connection): PromiseLike<{ name: string; table: string | null }[]> {
  return sql<{ name: string; table: string | null }[]>`
    select relname as name, (
      select owner.relname from pg_depend join pg_class owner on owner.oid = refobjid
      where objid = pg_class.oid and classid = 'pg_class'::regclass and refclassid = classid and deptype in ('a', 'i')) as table
    from pg_class join pg_namespace on pg_namespace.oid = relnamespace
    where nspname = current_schema() and relkind = 'S' order by relname`;
}

/** The schema may be shared with another program, whose tables no restore could make again. */
export function namesMadeBy(migrations: Migration[]): Set<string> {
  const naming = /(?:create (?:unlogged )?(?:table|sequence)|rename to)\s+(?:if not exists\s+)?"?(\w+)/gi;
  return new Set(migrations.flatMap(({ script }) => [...script.matchAll(naming)].map(([, name]) => name as string)));
}

/** No row may be hidden from a copy. It may also pause for its file, so it takes a name that no node's watch ends. */
export async function prepareToCopy(transaction: TransactionSql): Promise<void> {
  await transaction.unsafe("set local row_security = off; set local application_name = 'countersign copy'").simple();
}
