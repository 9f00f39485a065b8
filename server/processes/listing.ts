import type { Sql } from "postgres";
import { z } from "zod";
import { tenantOf, type Viewer } from "../platform/access.ts";
import { reference, text } from "../platform/input.ts";

/** `after` is the id of a version, which keeps its place in the order when its process is renamed or deleted. */
export const listing = z.object({ search: text(200).default(""), after: reference.optional() });

/** The `from` and `where` of the viewer's tenant's processes with their latest versions. Order it by `name, process.id`. */
export function latestVersions(sql: Sql, viewer: Viewer, after?: string) {
  const inTenant = sql`tenant = coalesce(${tenantOf(viewer) ?? null}, tenant)`;
  const versions = sql`process join definition on process_id = process.id`;
  return sql`from ${versions} where version = latest_version and ${inTenant}
    ${after ? sql`and (name, process.id) > (select name, process.id from ${versions} where definition.id = ${after} and ${inTenant})` : sql``}`;
}
