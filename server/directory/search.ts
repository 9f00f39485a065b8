import type { Fragment, Sql } from "postgres";
import { rowsBy } from "../platform/database/by-index.ts";

type Column = "id" | "name" | "email";

/** Null for a search of nothing but accents, which then finds nobody. */
const termOf = (sql: Sql, search: string) => sql`nullif(unaccented(${search}), '')`;

/** A condition: the text has the search in it, whatever the letter case, width or accents. */
export const holdsName = (sql: Sql, text: Fragment, search: string) =>
  sql`strpos(unaccented(${text}), ${termOf(sql, search)}) > 0`;

/** A condition on `person`: one of these columns has the search in it. */
export function isCalled(sql: Sql, search: string, columns: Column[] = ["id", "name"]) {
  const searched = columns.flatMap((column) => (column === "name" ? [column, "other_name"] : column));
  const holds = searched.map((column) => holdsName(sql, sql`person.${sql(column)}`, search));
  return sql`(${holds.reduce((any, each) => sql`${any} or ${each}`)})`;
}

/** A table called `person`, of those who have the text in one of these columns. */
export function peopleWith(sql: Sql, search: string, columns?: Column[]) {
  if (!search) return sql`person`;
  // As the index `person_found` spells it.
  const isFound = sql`search_grams(unaccented(id || ' ' || name || ' ' || coalesce(email, '') || ' ' || coalesce(other_name, '')))
    @@ search_query(${termOf(sql, search)})`;
  return rowsBy(sql, "person", sql`${isFound} and ${isCalled(sql, search, columns)}`);
}

/** The ids of some of them, of any tenant. */
export async function peopleLike(sql: Sql, search: string, most: number): Promise<string[]> {
  const rows = await sql<{ id: string }[]>`select id from ${peopleWith(sql, search)} limit ${most}`;
  return rows.map(({ id }) => id);
}
