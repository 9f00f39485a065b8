import { commandLine } from "../../common/audit-actions.ts";
import { isTimeZone } from "../../engine/expressions/calendar.ts";
import { auditStatement } from "../audit-log/write.ts";
import type { Context } from "../platform/context.ts";
import { log } from "../platform/log.ts";

// The installation's time zone is in its database, so that every node counts days alike whatever its machine is set to.

const channel = "time zone";

export function machineTimeZone(): string {
  const { timeZone = "UTC" } = new Intl.DateTimeFormat().resolvedOptions();
  return isTimeZone(timeZone) ? timeZone : "UTC";
}

/** At a node's start. A new database takes the machine's zone, and one from before zones were stored has run in UTC. */
export async function settleTimeZone(context: Context): Promise<void> {
  const given = context.settings.fixedTimeZone;
  await context.sql`insert into installation (id, time_zone)
    select 1, coalesce(${given ?? null}::text,
      case when exists (select from person) or exists (select from process) then 'UTC' else ${machineTimeZone()} end)
    on conflict (id) do update set time_zone = coalesce(installation.time_zone, excluded.time_zone)`;
  await readTimeZone(context);
  if (given) await changeTimeZone(context, given, commandLine);
}

/** Other nodes follow. Timers that are set keep their moments. */
export async function changeTimeZone(context: Context, timeZone: string, actor: string): Promise<void> {
  const { sql, settings, engine } = context;
  if (timeZone === settings.timeZone) return;
  const change = { before: { timeZone: settings.timeZone }, after: { timeZone } };
  await sql.batch([
    sql`insert into installation (id, time_zone) values (1, ${timeZone})
      on conflict (id) do update set time_zone = excluded.time_zone`,
    auditStatement(context, sql, {
      tenant: "",
      actor,
      action: "server.time-zone-changed",
      subject: timeZone,
      ...change,
    }),
  ]);
  await readTimeZone(context);
  engine.wakeups.announce(channel);
}

/** Until the node stops. It also looks when no wake-up has come for a while, in case one was lost. */
export async function followTimeZone(context: Context): Promise<void> {
  const { wakeups } = context.engine;
  const watch = wakeups.watch(channel);
  while (!wakeups.closed) {
    await readTimeZone(context).catch((err) => log.warn({ err }, "The time zone could not be read again"));
    await watch.sleepUntil(null);
  }
  watch.end();
}

async function readTimeZone({ sql, settings, engine }: Context): Promise<void> {
  const [row] = await sql<{ timeZone: string | null }[]>`select time_zone as "timeZone" from installation`;
  if (!row?.timeZone || row.timeZone === settings.timeZone) return;
  settings.timeZone = row.timeZone;
  engine.setTimeZone(row.timeZone);
  log.info({ timeZone: row.timeZone }, "Days are counted in this time zone");
}
