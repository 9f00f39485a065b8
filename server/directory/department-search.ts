import type { Fragment, Sql } from "postgres";
import { z } from "zod";
import { chosenTenant, tenantOf, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { parseInput, reference, tenantName, text } from "../platform/input.ts";
import { nameSql } from "../platform/language.ts";
import { holdsName } from "./search.ts";

// The tree is walked in the database, for pages that need a few of its departments.

export interface FoundDepartment {
  id: string;
  /** The names from the top down to its own. */
  path: string[];
}

const mostFound = 50;

const searching = z.object({
  search: text(300).default(""),
  /** Left out, every tenant that the admin manages. */
  tenant: tenantName.optional(),
  /** Only this one. */
  id: reference.optional(),
});

/** By any part of the path. Those whose own name matches come first. */
export async function searchDepartments(context: Context, viewer: Viewer, input: z.input<typeof searching>) {
  const { sql } = context;
  const { search, id, ...asked } = parseInput(searching, input);
  const tenant = asked.tenant === undefined ? tenantOf(viewer) : chosenTenant(viewer, asked.tenant);
  const term = search.replace(/\s*[/／]\s*/g, "/");
  const holds = (column: Fragment) => (term ? holdsName(sql, column, term) : sql`true`);
  const found = await sql<FoundDepartment[]>`with recursive tree as (
      select id, concat_ws(' ', name, other_name) as name, array[${nameSql(context, "department")}] as path
      from department where parent_id is null and tenant = coalesce(${tenant ?? null}, tenant)
      union all select below.id, concat_ws(' ', below.name, below.other_name), path || ${nameSql(context, "below")}
      from department below join tree on below.parent_id = tree.id)
    select id, path from tree where id = coalesce(${id ?? null}, id) and ${holds(sql`array_to_string(path, '/') || ' ' || name`)}
    order by (${holds(sql`name`)}) is not true, path limit ${mostFound}`;
  return [...found];
}

export async function departmentAndBelow(sql: Sql, id: string): Promise<string[]> {
  const rows = await sql<{ id: string }[]>`with recursive tree (id) as (
      select ${id}::text union all select below.id from department below join tree on below.parent_id = tree.id)
    select id from tree`;
  return rows.map((row) => row.id);
}
