import type { Fragment } from "postgres";
import type { Status } from "../../engine/host.ts";
import { engineSql } from "../../engine/host.ts";
import { peopleNamed } from "../directory/names.ts";
import { overseen, tenantOf, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { rowsBy } from "../platform/database/by-index.ts";
import { startOf } from "../platform/days.ts";
import { parseInput } from "../platform/input.ts";
import { isOverdue, ofProcess } from "../requests/lists/conditions.ts";
import { bucketsOf, type Period, periodOf, reportFilters } from "./period.ts";

/** How many of the slowest steps, and of the people with most to do, a report lists. */
const mostRows = 50;

export type Report = Awaited<ReturnType<typeof readReport>>;

export async function readReport(context: Context, viewer: Viewer, input: Record<string, unknown>) {
  const { sql } = context;
  const filters = parseInput(reportFilters, input);
  const period = periodOf(context, filters);
  const chosen = sql`${overseen(sql, viewer)} and ${ofProcess(sql, filters.process)}`;
  // One after another, so that a report takes one connection.
  const volume = await volumeOf(context, chosen, period);
  const outcomes = await outcomesOf(context, chosen, period);
  const steps = await stepTimesOf(context, chosen, period);
  const backlog = await backlogOf(context, viewer, chosen);
  return { period, homeZone: context.settings.timeZone, volume, outcomes, steps, backlog };
}

/** The database is given the moments at which days begin, so that it and the pages cannot disagree about a zone. */
async function volumeOf({ sql }: Context, chosen: Fragment, period: Period) {
  const { unit, days } = bucketsOf(period);
  const starts = days.map((day) => startOf(day, period.zone).toISOString());
  // In a subquery the times are parsed once, and not for each request.
  const count = async (column: "started_at" | "ended_at") => {
    const rows = await sql<{ bucket: number; count: number }[]>`
      select width_bucket(${sql(column)}, (select ${starts}::text[]::timestamptz[])) - 1 as bucket, count(*)::int from instance
      where ${sql(column)} >= ${period.start}::timestamptz and ${sql(column)} < ${period.end}::timestamptz and ${chosen} group by 1`;
    return new Map(rows.map(({ bucket, count }) => [bucket, count]));
  };
  const [started, ended] = [await count("started_at"), await count("ended_at")];
  const buckets = days.map((day, index) => ({ day, started: started.get(index) ?? 0, ended: ended.get(index) ?? 0 }));
  return { unit, buckets };
}

/** Counts the requests that started in the period, by their present status. */
async function outcomesOf({ sql }: Context, chosen: Fragment, { start, end }: Period) {
  return [
    ...(await sql<{ status: Status; count: number; medianSeconds: number | null }[]>`
      select ${sql.unsafe(engineSql.status)} as status, count(*)::int,
        percentile_cont(0.5) within group (order by extract(epoch from ended_at - started_at)) as "medianSeconds"
      from instance where started_at >= ${start}::timestamptz and started_at < ${end}::timestamptz and ${chosen}
      group by 1 order by 2 desc, 1`),
  ];
}

interface StepTime {
  definitionId: string;
  process: string;
  step: string;
  visits: number;
  medianSeconds: number;
  p90Seconds: number;
}

/** A visit lasts from its first task's opening to its last task's closing, however many seats and rounds it had. */
async function stepTimesOf({ sql, engine: { repository } }: Context, chosen: Fragment, { start, end }: Period) {
  // The planner expects a handful of visits, and would compare each of them with every version.
  const version = rowsBy(sql, "definition", sql`id = visit.definition_id`);
  const rows = await sql<StepTime[]>`
    with visit as (
      select definition_id, step, date_part('epoch', max(closed_at) - min(opened_at)) as seconds from task
      where kind in ('step', 'signer') and root_id in (select id from instance where ${chosen})
        and root_id in (select root_id from task where closed_at >= ${start}::timestamptz and closed_at < ${end}::timestamptz)
      group by token_id, definition_id, step
      having bool_and(closed_at is not null) and max(closed_at) >= ${start}::timestamptz and max(closed_at) < ${end}::timestamptz),
    timed as (
      select process_id, step, max(version) as version, count(*)::int as visits,
        percentile_cont(0.5) within group (order by seconds) as median, percentile_cont(0.9) within group (order by seconds) as p90
      from visit cross join lateral ${version} group by 1, 2)
    select id as "definitionId", name as process, step, visits, median as "medianSeconds", p90 as "p90Seconds"
    from timed join definition using (process_id, version) order by median desc, name, step limit ${mostRows}`;
  const steps = [];
  for (const { definitionId, ...row } of rows) {
    const { model } = await repository.compiled(definitionId);
    steps.push({ ...row, process: model.name ?? row.process, name: model.nodes.get(row.step)?.name ?? row.step });
  }
  return steps;
}

/** The present workload, whatever the period: rows do not say who held a task on an earlier day. `person` is null for those that nobody has claimed. */
async function backlogOf(context: Context, viewer: Viewer, chosen: Fragment) {
  const { sql, clock } = context;
  const rows = await sql<{ assignee: string | null; open: number; overdue: number; oldest: Date }[]>`
    select assignee, count(*)::int as open, count(*) filter (where ${isOverdue(sql, clock.now())})::int as overdue,
      min(opened_at) as oldest
    from task left join instance on instance.id = root_id where task.state = 'open' and closed_at is null and ${chosen}
    group by 1 order by 2 desc, 4, 1 limit ${mostRows}`;
  const person = await peopleNamed(
    context,
    tenantOf(viewer),
    rows.map(({ assignee }) => assignee),
  );
  return rows.map(({ assignee, ...row }) => ({ ...row, person: assignee === null ? null : person(assignee) }));
}
