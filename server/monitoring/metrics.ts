import { collectDefaultMetrics, Gauge, Registry } from "prom-client";
import { isOutage, isRunnable } from "../../engine/host.ts";
import type { Context } from "../platform/context.ts";
import { counted } from "../platform/counters.ts";
import { byIndex } from "../platform/database/by-index.ts";

/** These gauges count the whole database, so every node reports the same. Finished work leaves its table, which keeps them cheap. */
const backlog = {
  jobs_due: "Jobs and timers that are due and not yet done",
  jobs_oldest_due_seconds: "How long the oldest of them has been due",
  deliveries_due: "Notifications, mails and webhook calls that are due",
  deliveries_oldest_due_seconds: "How long the oldest of them has been due",
  deliveries_failed: "Mails and webhook calls that have no attempts left",
  external_tasks_open: "External tasks that wait for a worker or are with one",
  incidents: "Jobs and external tasks that have no attempts left",
};

type Backlog = Record<keyof typeof backlog, number>;

async function readBacklog({ sql, clock }: Context): Promise<Backlog | undefined> {
  const now = sql`${clock.now()}::timestamptz`;
  const age = sql`coalesce(extract(epoch from ${now} - min(due_at)), 0)::float8`;
  try {
    const [row] = await byIndex(
      sql,
      sql<Backlog[]>`select * from
      (select count(*)::int as jobs_due, ${age} as jobs_oldest_due_seconds
       from job where ${sql.unsafe(isRunnable)} and due_at <= ${now}) jobs,
      (select count(*)::int as deliveries_due, ${age} as deliveries_oldest_due_seconds
       from delivery where due_at <= ${now}) deliveries,
      (select count(*)::int as deliveries_failed from delivery where failed_at is not null and due_at is null) undelivered,
      (select count(*)::int as external_tasks_open from external_task where retries is distinct from 0) offered,
      (select count(*)::int as incidents
       from (select from job where retries = 0 union all select from external_task where retries = 0) failed) incidents`,
    );
    return row;
  } catch (error) {
    if (!isOutage(error)) throw error;
  }
}

/** Adds memory, CPU time, event loop delay and so on. Call it once in each Node.js process. */
export const watchProcess = () => collectDefaultMetrics({ register: counted });

/** In Prometheus's text format. While the database is down, its figures are left out and not given as zero. */
export async function scrape(context: Context): Promise<string> {
  const read = new Registry();
  const gauge = (name: string, help: string, value: number) =>
    new Gauge({ name: `countersign_${name}`, help, registers: [read] }).set(value);
  const figures = await readBacklog(context);
  gauge("database_up", "Whether the database answers", figures ? 1 : 0);
  for (const [name, value] of Object.entries(figures ?? {})) gauge(name, backlog[name as keyof Backlog], value);
  return Registry.merge([counted, read]).metrics();
}
