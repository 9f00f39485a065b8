import { z } from "zod";
import { newId } from "../../engine/base/ids.ts";
import type { Named } from "../../engine/base/named.ts";
import { Refusal } from "../../engine/base/refusal.ts";
import { query } from "../../engine/host.ts";
import { peopleNamed } from "../directory/names.ts";
import { retryDeliveries } from "../notifications/failures.ts";
import {
  actorOf,
  reaches,
  requireAdmin,
  requireManaged,
  requireProcessAdmin,
  tenantOf,
  type Viewer,
} from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { byIndex } from "../platform/database/by-index.ts";
import { parseInput, reason, reference } from "../platform/input.ts";
import { processNameSql } from "../platform/language.ts";
import { beforeEverything, cursor, type Page, pageOf, pageSize, positionAt } from "../platform/paging.ts";
import { findManagedProcess } from "../processes/find.ts";
import { startTimersOf } from "../processes/start-timers.ts";
import { overseenWithoutRequest } from "../requests/lists/conditions.ts";
import { type WorkKind, type WorkState, wholeLane, workWithId } from "./sources.ts";

interface Work {
  kind: WorkKind;
  state: WorkState;
  tenant: string;
  requestId: string | null;
  /** Null for a delivery. */
  processId: string | null;
}

/** One more attempt at a job or an external task that has none left, or the next attempt at a delivery now. The reason commits with it. */
export async function retryWork(context: Context, viewer: Viewer, id: string, reason: string): Promise<void> {
  const {
    sql,
    clock,
    engine: { jobs, externalTasks },
  } = context;
  const withLane = id.startsWith(wholeLane);
  const ownId = withLane ? id.slice(wholeLane.length) : id;
  const [work] = await sql<Work[]>`
    select kind, state, tenant, root_id as "requestId", process_id as "processId"
    from ${workWithId(sql, ownId, clock.now())} left join definition on definition.id = definition_id`;
  if (!work || !reaches(viewer, work.tenant) || (withLane && work.processId !== null))
    throw new Refusal("not-found", "There is no such work. It may have been done by now.");
  const { kind, state, tenant, requestId, processId } = work;
  const entry = { id: newId(), tenant, at: clock.now(), actor: viewer.id, kind, processId, reason };
  if (processId === null) {
    requireAdmin(viewer);
    return retryDeliveries(context, viewer, { id: ownId, withLane, reason });
  }

  if (requestId === null) requireProcessAdmin(viewer, processId);
  const actor = actorOf(requestId === null ? viewer : await requireManaged(context, viewer, { requestId }));
  if (state !== "failed") throw new Refusal("unchanged", "It has attempts left, so it needs no retry.");
  const change = { retries: 1, actor, comment: reason };
  if (kind === "external-task") return externalTasks.change({ ...change, id });
  const logging =
    "insert into intervention (id, tenant, at, actor, kind, process_id, reason) values ($1, $2, $3, $4, $5, $6, $7)";
  await jobs.change({
    ...change,
    jobId: id,
    alongside: (connection) => (requestId === null ? [query(connection, logging, ...Object.values(entry))] : []),
  });
}

const retrying = z.strictObject({ processId: reference, reason });

export type RetryingStart = z.input<typeof retrying>;

export async function retryStart(context: Context, viewer: Viewer, input: RetryingStart): Promise<void> {
  const { processId, reason } = parseInput(retrying, input);
  const { definition } = await findManagedProcess(context, viewer, processId);
  for (const { id, failed } of await startTimersOf(context, definition.id))
    if (failed) await retryWork(context, viewer, id, reason);
}

/** A retry of work that belongs to no request's history. */
export interface LogEntry {
  id: string;
  at: Date;
  actor: Named;
  kind: WorkKind;
  /** The process's name. */
  process: string | null;
  /** Empty for a retry under Mail and webhooks, which asks for none. */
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
  const rows = await byIndex(
    sql,
    sql<(Omit<LogEntry, "actor"> & { actor: string })[]>`
    select id, at, actor, kind, reason,
      (select ${processNameSql(context)} from definition where process_id = each.process_id order by version desc limit 1) as process
    from intervention each where ${overseenWithoutRequest(sql, viewer)} and ${process ? sql`process_id = ${process}` : sql`true`}
      and (at, id) < (${after.at}::timestamptz, ${after.id}) order by at desc, id desc limit ${pageSize + 1}`,
    { sorts: false },
  );
  const person = await peopleNamed(
    context,
    tenantOf(viewer),
    rows.map(({ actor }) => actor),
  );
  const entries = rows.map((row) => ({ ...row, actor: person(row.actor) }));
  return pageOf(entries, pageSize, ({ at, id }) => positionAt(at, id));
}
