import { setTimeout as sleep } from "node:timers/promises";
import type { Fragment, Sql, TransactionSql } from "postgres";
import { engineSql } from "../../../engine/host.ts";
import type { Context } from "../../platform/context.ts";
import { byIndex, rowsBy } from "../../platform/database/by-index.ts";
import { log } from "../../platform/log.ts";
import { contestedIn, hasUnownedTask, unownedAfter } from "./needs-owner.ts";
import { hasBacklog, indexBacklog, labelBacklog } from "./search-index.ts";

// Keeps the shortlists and the search's backlog short. No answer depends on it, only what an answer costs.
// It takes out only rows that it has seen, and skips those that a command holds, so it neither loses one nor waits.

const sweepMs = 2000;
const reviewMs = 60_000;
const sweptAtOnce = 200;

/** A command that had not committed when a person changed took them for able. By this time it has ended. */
const settlingMs = 60_000;

const take = (sql: Sql, rows: Fragment) =>
  sql`ctid = any(array(select ctid from shortlist where ctid = any(array(${rows})) for update skip locked))`;

const addUnowned = (sql: Sql, ids: Fragment) => sql`
  insert into shortlist (list, at, id, root_id, definition_id, cause)
  select 'unowned', started_at, id, id, definition_id, id from instance where id = any(array(${ids}))
  and not exists (select from shortlist where cause = instance.id and list = 'unowned' offset 0)`;

const isDoubt = (sql: Sql) => sql`list = 'doubtful'`;
const isDue = (sql: Sql, now: Date) => sql`list = 'due' and name = '' and at <= ${now}::timestamptz`;
const isUnseen = (sql: Sql) => sql`list = 'changed' and at is null`;
const isSettled = (sql: Sql, afterMs: number) =>
  sql`(list = 'changed-group' or list = 'changed' and at <= now() - ${afterMs}::int * interval '1 millisecond')`;

/** One node at a time, because two would each trust the row that the other is taking out. */
function inTurn(sql: Sql, work: (transaction: TransactionSql) => Promise<unknown>): Promise<boolean> {
  return sql.begin("isolation level read committed", async (transaction) => {
    const [lock] = await transaction`select pg_try_advisory_xact_lock(hashtext('sweep ' || current_schema())) as taken`;
    if (lock?.taken) await work(transaction);
    return Boolean(lock?.taken);
  });
}

/** Works until nothing is left, or another node is at it. */
export async function sweepLists(
  context: Context,
  { signal, settledAfterMs = settlingMs }: { signal?: AbortSignal; settledAfterMs?: number } = {},
): Promise<void> {
  const { sql, clock } = context;
  const first = (condition: Fragment) => sql`select ctid, * from shortlist where ${condition} limit ${sweptAtOnce}`;
  const any = (condition: Fragment) => sql`exists (select from shortlist where ${condition})`;
  while (!signal?.aborted) {
    const [due, settled] = [isDue(sql, clock.now()), isSettled(sql, settledAfterMs)];
    const [left] = await byIndex(
      sql,
      sql`select ${any(isDoubt(sql))} as doubts, ${any(due)} as due, ${hasBacklog(sql)} as backlog,
      ${any(isUnseen(sql))} as unseen, ${any(sql`list in ('changed', 'changed-group') and ${settled}`)} as changes`,
    );
    if (!left || !Object.values(left).includes(true)) return;
    if (left.backlog) await labelBacklog(context);
    const hadTurn = await inTurn(sql, async (transaction) => {
      const run = (statement: Fragment) => byIndex(transaction, transaction`${statement}`);
      if (left.backlog) await indexBacklog(sql, transaction);
      if (left.unseen)
        await run(sql`update shortlist set at = now() - interval '1 millisecond' where ${isUnseen(sql)}`);
      if (left.changes)
        await run(sql`with changes as materialized (${first(sql`list in ('changed', 'changed-group') and ${settled}`)}),
          added as (${addUnowned(sql, unownedAfter(sql, sql`select list, name from changes`))})
          delete from shortlist where ${take(sql, sql`select ctid from changes`)}`);
      // Rows are taken in the last statement, and after the asking, so that a command waits for little but the commit.
      const doubts = sql`doubts as materialized (
          select *, ${hasUnownedTask(sql, sql`doubt.id`)} as is_unowned
          from (select id, array_agg(ctid) as notes from (${first(isDoubt(sql))}) first group by id) doubt),
        added as (${addUnowned(sql, sql`select id from doubts where is_unowned`)}),
        contested as (insert into shortlist (list, name, at, id, root_id, cause)
          select 'contested', offer.*, offer.id from doubts cross join lateral (${contestedIn(sql, sql`doubts.id`)}) offer
          where not exists (select from ${rowsBy(sql, "shortlist", sql`cause = offer.id`)} where list = 'contested' and name = offer.name))`;
      if (left.doubts || left.due)
        await run(sql`with ${doubts}, overdue as (
            update shortlist set list = 'overdue', (at, definition_id) = (select started_at, definition_id from instance where id = root_id)
            where ${take(sql, sql`select ctid from (${first(due)}) first`)})
          delete from shortlist where ${take(sql, sql`select unnest(notes) from doubts`)}`);
    });
    if (!hadTurn) return;
  }
}

/**
 * Takes out the requests that have since got an owner, or been sent on again, which no trigger can tell, and tasks
 * that closed while they were being added.
 */
export async function reviewLists({ sql }: Pick<Context, "sql">): Promise<void> {
  const stale = sql`select ctid from shortlist listed where list in ('unowned', 'returned', 'contested') and not case list
    when 'unowned' then ${hasUnownedTask(sql, sql`listed.id`)}
    when 'contested' then (select state = 'open' from task where task.id = listed.id)
    else (select ${sql.unsafe(engineSql.isReturned)} from instance where instance.id = listed.id) end`;
  await inTurn(sql, (transaction) =>
    byIndex(transaction, transaction`delete from shortlist where ${take(sql, stale)}`),
  );
}

/** Until the signal aborts. */
export async function keepSweeping(context: Context, signal: AbortSignal): Promise<void> {
  for (let turn = 1; !signal.aborted; turn++) {
    try {
      await sweepLists(context, { signal });
      if (turn % (reviewMs / sweepMs) === 0) await reviewLists(context);
    } catch (err) {
      log.warn({ err }, "Could not sweep the lists; it will be tried again");
    }
    await sleep(sweepMs, undefined, { signal }).catch(() => {});
  }
}
