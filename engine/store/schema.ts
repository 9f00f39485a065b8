import type { Sql } from "postgres";

/** Another program may have a `_prisma_migrations` too. Only Countersign's has this one. */
const firstMigration = "20261225173611_first";

interface Schema {
  name: string;
  ledger: boolean;
  free: boolean;
}

/**
 * The schema that has Countersign's tables, or else the one that is to get them. That is the `given` or current one, and
 * if another program has tables there, one of our own beside it. It may not exist yet.
 */
export async function findSchema(sql: Sql, given?: string): Promise<string> {
  const [{ path, creates }] = await sql<[{ path: string[]; creates: boolean }]>`
    select current_schemas(false)::text[] as path, has_database_privilege(current_database(), 'create') as creates`;
  const wanted = given ? [given] : path;
  const [current = "public"] = wanted;
  const beside = current === "public" ? "countersign" : `${current}_countersign`;
  // The tables of an extension, such as PostGIS, are no sign of another program.
  const schemas = await sql<Schema[]>`
    select nspname::text as name,
      exists (select from pg_class where relnamespace = pg_namespace.oid
        and case when relname = '_prisma_migrations' then has_table_privilege(pg_class.oid, 'select') end) as ledger,
      has_schema_privilege(oid, 'create') and not exists (
        select from pg_class where relnamespace = pg_namespace.oid and relkind in ('r', 'p', 'v', 'm', 'f') and not exists (
          select from pg_depend where classid = 'pg_class'::regclass and objid = pg_class.oid and deptype = 'e')) as free
    from unnest(${[...wanted, beside]}::text[]) with ordinality as wanted (name, place)
    join pg_namespace on nspname = wanted.name and has_schema_privilege(oid, 'usage') order by place`;
  for (const { name } of schemas.filter(({ ledger }) => ledger)) {
    const ledger = sql.identifier(name, "_prisma_migrations");
    if ((await sql`select from ${ledger} where migration_name = ${firstMigration}`).length) return name;
  }
  const isTaken = schemas.some(({ name, free }) => name === current && !free);
  return isTaken && (creates || schemas.some(({ name }) => name === beside)) ? beside : current;
}
