import type { Sql } from "postgres";
import { z } from "zod";
import { overseen, requireOversight, type Viewer } from "../access.ts";
import type { Context } from "../context.ts";
import { parseInput, reference, text } from "../input.ts";
import { beforeEverything, cursor, type Page, pageOf, pageSize, positionAt } from "../paging.ts";
import { needsOwner } from "./needs-owner.ts";
import { isReturned, matches, type RequestRow, requestRows, shownStatus } from "./rows.ts";
import { hasIncident } from "./waits.ts";

const statuses = ["running", "returned", "approved", "rejected", "withdrawn", "cancelled", "completed"] as const;

const listing = z.object({
  search: text(200).default(""),
  status: z.enum([...statuses, "needs-owner", "failed", "suspended"]).optional(),
  process: reference.optional(),
  after: cursor.optional(),
});

function hasStatus(sql: Sql, status: string) {
  if (status === "needs-owner") return sql`id in (select root_id from task where ${needsOwner(sql)})`;
  if (status === "failed") return hasIncident(sql);
  if (status === "returned") return isReturned(sql);
  if (status === "running") return sql`status = 'running' and ${shownStatus(sql)} = 'running'`;
  return status === "suspended" ? sql`suspended` : sql`status = ${status}`;
}

export async function listRequests(
  context: Context,
  viewer: Viewer,
  input: Record<string, unknown>,
): Promise<Page<RequestRow>> {
  requireOversight(viewer);
  const { sql } = context;
  const { search, status, process, after = beforeEverything } = parseInput(listing, input);
  const found = await sql<{ id: string }[]>`
    select id from instance where (started_at, id) < (${after.at}::timestamptz, ${after.id})
    and ${overseen(sql, viewer)} and ${matches(sql, viewer, search)} and ${status ? hasStatus(sql, status) : sql`true`}
    and ${process ? sql`definition_id in (select id from definition where process_id = ${process})` : sql`true`}
    order by started_at desc, id desc limit ${pageSize + 1}`;
  const rows = await requestRows(
    context,
    viewer,
    found.map(({ id }) => id),
  );
  return pageOf(
    found.flatMap(({ id }) => rows.get(id) ?? []),
    pageSize,
    ({ startedAt, id }) => positionAt(startedAt, id),
  );
}
