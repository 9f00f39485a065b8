import { z } from "zod";
import type { Named } from "../../engine/base/named.ts";
import { peopleNamed } from "../directory/names.ts";
import { tenantOf, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { parseInput, reference } from "../platform/input.ts";
import { beforeEverything, cursor, type Page, pageOf, pageSize, positionAt } from "../platform/paging.ts";
import { overseenWithoutRequest } from "../requests/lists/conditions.ts";
import type { WorkKind } from "./sources.ts";

/** A retry of work that belongs to no request's history. */
export interface LogEntry {
  id: string;
  at: Date;
  actor: Named;
  kind: WorkKind;
  /** Its name. */
  process: string | null;
  reason: string;
}

const listing = z.object({ process: reference.optional(), after: cursor.optional() });

export async function listLog(
  context: Context,
  viewer: Viewer,
  input: Record<string, unknown>,
): Promise<Page<LogEntry>> {
  const { sql } = context;
  const { process, after = beforeEverything } = parseInput(listing, input);
  const rows = await sql<(Omit<LogEntry, "actor"> & { actor: string })[]>`
    select id, at, actor, kind, reason,
      (select name from definition where process_id = each.process_id order by version desc limit 1) as process
    from intervention each where ${overseenWithoutRequest(sql, viewer)} and ${process ? sql`process_id = ${process}` : sql`true`}
      and (at, id) < (${after.at}::timestamptz, ${after.id}) order by at desc, id desc limit ${pageSize + 1}`;
  const person = await peopleNamed(
    context,
    tenantOf(viewer),
    rows.map(({ actor }) => actor),
  );
  const entries = rows.map((row) => ({ ...row, actor: person(row.actor) }));
  return pageOf(entries, pageSize, ({ at, id }) => positionAt(at, id));
}
