import type { Sql } from "postgres";
import { rowsBy } from "../platform/database/by-index.ts";
import { containing } from "../platform/input.ts";

/** A table called `person`, of those who have the text in one of these columns. */
export function peopleWith(sql: Sql, search: string, columns: ("id" | "name" | "email")[] = ["id", "name"]) {
  if (!search) return sql`person`;
  const holds = columns.map((column) => sql`${sql(column)} ilike ${containing(search)}`);
  // As the index `person_found` spells it.
  const isFound = sql`search_grams(id || ' ' || name || ' ' || coalesce(email, '')) @@ search_query(${search})`;
  return rowsBy(sql, "person", sql`${isFound} and (${holds.reduce((any, each) => sql`${any} or ${each}`)})`);
}

/** The ids of some of them, of any tenant. */
export async function peopleLike(sql: Sql, search: string, most: number): Promise<string[]> {
  const rows = await sql<{ id: string }[]>`select id from ${peopleWith(sql, search)} limit ${most}`;
  return rows.map(({ id }) => id);
}
