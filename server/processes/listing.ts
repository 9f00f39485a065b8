import type { Sql } from "postgres";
import { z } from "zod";
import { languages } from "../../engine/base/language.ts";
import { holdsName } from "../directory/search.ts";
import { tenantOf, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { reference, text } from "../platform/input.ts";
import { processNameSql } from "../platform/language.ts";

/** `after` is the id of a version, which keeps its place in the order when its process is renamed or deleted. */
export const listing = z.object({ search: text(200).default(""), after: reference.optional() });

/** The `from` and `where` of the viewer's tenant's processes with their latest versions. Order it by `byName`. */
export function latestVersions(context: Context, viewer: Viewer, after?: string) {
  const { sql } = context;
  const inTenant = sql`tenant = coalesce(${tenantOf(viewer) ?? null}, tenant)`;
  const versions = sql`process join definition on process_id = process.id`;
  const place = byName(context);
  return sql`from ${versions} where version = latest_version and ${inTenant}
    ${after ? sql`and (${place}) > (select ${place} from ${versions} where definition.id = ${after} and ${inTenant})` : sql``}`;
}

export const byName = (context: Context) => context.sql`${processNameSql(context)}, process.id`;

/** A condition on those rows: each word is in one of `texts`, or in the process's name or category, in either language. */
export function hasWords({ sql }: Context, search: string, ...texts: ("key" | "description")[]) {
  const columns = ["name", ...texts].flatMap((column) => [
    sql`${sql(column)}`,
    ...languages.map((language) => sql`translations -> ${language}::text ->> ${sql(column)}`),
  ]);
  const categories = languages.map((language) => sql`process.category ->> ${language}::text`);
  const all = [...columns, ...categories].reduce((joined, each) => sql`${joined}, ${each}`);
  return search
    .split(/\s+/)
    .filter(Boolean)
    .slice(0, 10)
    .reduce((rest, word) => sql`${rest} and ${holdsName(sql, sql`concat_ws(' ', ${all})`, word)}`, sql`true`);
}

export const isArchived = (sql: Sql) => sql`(process.archived and definition.suspended)`;
