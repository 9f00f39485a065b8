import type { Sql } from "postgres";
import { teamName } from "./people.ts";
import { keyOf, kinds } from "./processes.ts";

// Copies requests by SQL, because the engine would take an hour. The copies' hashes and seals are the originals', and do not verify.

export interface Copy {
  /** Which of the lists of originals. */
  batch: number;
  /** A multiple of `slotMs` that no other copy of the batch has. */
  at: Date;
  team: number;
  /** Which set of processes. */
  set: number;
}

/** The originals are made within one such span, so that the start of a time's text says where a copy lies. */
export const slotMs = 600_000;
const slotOf = (at: Date) => at.toISOString().slice(0, "2030-01-31T09:0".length);

/** An id's first nine characters are its time. */
const anyId = /\b[0-9a-v]{20}\b/g;

/**
 * Each row of an original is read as text, and turned into a pattern for `format`. A copy then differs in its ids, which
 * still sort by time, its people, its times and its process. The tables and their columns are read from the catalogue.
 */
export async function copyRequests(sql: Sql, batches: string[][], madeAt: Date, copies: Copy[]): Promise<void> {
  const tables = await sql<{ name: string; key: string; columns: string[] }[]>`
    select table_name as name, case when table_name = 'instance' then 'id' else 'root_id' end as key,
      array_agg(quote_ident(column_name)) filter (where is_generated = 'NEVER' and is_identity = 'NO'
        and coalesce(column_default, '') not like 'nextval%') as columns
    from information_schema.columns join information_schema.tables using (table_schema, table_name)
    where table_schema = current_schema() and table_type = 'BASE TABLE'
    group by table_name having table_name = 'instance' or bool_or(column_name = 'root_id')`;
  const definitions = await sql<{ key: string; id: string }[]>`
    select key, definition.id from definition join process on process.id = process_id`;
  const definitionOf = new Map(definitions.map(({ key, id }) => [key, id]));
  const definitionsIn = (set: number) => kinds.map((kind) => String(definitionOf.get(keyOf(kind, set))));

  const originals = await Promise.all(
    tables.map(({ name, key }) =>
      sql.begin(async (transaction) => {
        await transaction`set local time zone 'UTC'`;
        return transaction<{ root: string; text: string }[]>`
          select ${sql(key)}::text as root, whole::text as text from ${sql(name)} whole order by 1, 2`;
      }),
    ),
  );
  const shared = new Set(definitions.flatMap(({ id }) => id.match(anyId) ?? []));
  const ranks = new Map(
    [...new Set(originals.flat().flatMap(({ text }) => text.match(anyId) ?? []))]
      .filter((id) => !shared.has(id))
      .sort()
      .map((id, rank) => [id, rank.toString(32).padStart(3, "0") + id.slice(12)]),
  );
  const patternOf = (text: string) =>
    definitionsIn(0)
      .reduce((pattern, id, kind) => pattern.replaceAll(id, `%${5 + kind}$s`), text.replaceAll("%", "%%"))
      .replace(anyId, (id) => (ranks.has(id) ? `%1$s${ranks.get(id)}` : id))
      .replaceAll(teamName(0), "%2$s")
      .replaceAll(slotOf(madeAt), "%3$s")
      .replaceAll(slotOf(madeAt).replace("T", " "), "%4$s");
  const plan = copies
    .toSorted((a, b) => +a.at - +b.at)
    .map(({ batch, at, team, set }) => ({
      batch,
      parts: [
        at.getTime().toString(32).padStart(9, "0"),
        teamName(team),
        slotOf(at),
        slotOf(at).replace("T", " "),
        ...definitionsIn(set),
      ],
    }));

  const copying = tables.map(({ name, columns }, index) => {
    const patterns = batches.map((ids) =>
      (originals[index] ?? []).filter(({ root }) => ids.includes(root)).map(({ text }) => patternOf(text)),
    );
    return sql.batch([
      // Foreign keys go unchecked, so that the tables can be filled at once.
      sql`set local session_replication_role = replica`,
      sql`set local synchronous_commit = off`,
      sql.unsafe(
        `with batch as materialized (
           select array_agg(array(select json_array_elements_text(patterns))::text order by number) as patterns
           from json_array_elements($1::text::json) with ordinality as batches (patterns, number))
         insert into ${name} (${columns}) select ${columns.map((column) => `(whole).${column}`)} from (
           select format(unnest(((select patterns from batch))[batch + 1]::text[]), variadic parts)::${name} as whole
           from json_to_recordset($2::text::json) as copy (batch int, parts text[]) offset 0) copied`,
        [JSON.stringify(patterns), JSON.stringify(plan)],
      ),
    ]);
  });
  await Promise.all(copying);
}
