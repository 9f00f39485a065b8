import { afterEach, beforeEach, expect, onTestFinished, vi } from "vitest";
import { assemble } from "../../../../engine/services/engine.ts";
import { serverPool } from "../../../../server/platform/database/pool.ts";
import { shareWakeups } from "../../../../server/platform/wakeups.ts";
import { movableClock } from "../../../support/clock.js";
import { Story, useOffice } from "../../../support/office.js";

/** Each test begins on this Monday. */
const monday = "2030-01-07T09:00:00.000Z";

/** Waits until `check` stops throwing. The limit only ends a hang. */
export const until = (check) => vi.waitFor(check, { timeout: 20_000, interval: 10 });

const openers = [];

/** Holds whoever calls `pass` until the test opens it, or ends. */
export function gate() {
  const gate = { arrivals: 0 };
  const opened = new Promise((resolve) => {
    gate.open = resolve;
    openers.push(resolve);
  });
  gate.pass = () => {
    gate.arrivals++;
    return opened;
  };
  gate.reached = (count = 1) => until(() => expect(gate.arrivals).toBe(count));
  return gate;
}

/**
 * An office whose clock the test moves, and which has no work left over from the test before. Its models can name two
 * plugins: `note`, which writes to `notes`, and `work`, which calls whatever the test has put in `work`.
 */
export function useWorkshop(database, settings = {}) {
  const plugin = ({ registerListener }) => {
    registerListener({ name: "note", notify: ({ elementId, event }) => void shop.notes.push(`${elementId} ${event}`) });
    registerListener({ name: "work", notify: (context) => shop.work(context) });
  };
  const options = { plugins: [plugin], onError: (error) => shop.faults.push(error), ...settings };
  const clock = movableClock(monday);
  const shop = useOffice(database, { ...options, clock });
  const workers = [];
  const pools = [];

  beforeEach(async () => {
    await database.sql`delete from job`;
    await database.sql`delete from external_task`;
    clock.set(monday);
    Object.assign(shop, { notes: [], faults: [], work() {} });
  });
  afterEach(async () => {
    for (const open of openers.splice(0)) open();
    await Promise.all(workers.splice(0).map((worker) => worker.stop()));
    await Promise.all(pools.splice(0).map((sql) => sql.end()));
    expect(shop.faults).toEqual([]);
  });

  return Object.assign(shop, {
    /** Moves the clock and does what is then due. Answers with the number of attempts. */
    after(duration) {
      clock.move(duration);
      return shop.engine.runDueJobs();
    },

    jobsOf: ({ id }) => database.sql`select id, kind, element_id as element, due_at as "dueAt", retries, error,
      error_details as details from job where root_id = ${id} order by due_at, id`,

    /** Oldest first. */
    async requestsOf(key, tenant = "") {
      const rows = await database.sql`select instance.id, version, started_at as at from instance
        join definition on definition.id = definition_id join process on process.id = process_id
        where key = ${key} and instance.tenant = ${tenant} order by number`;
      return rows.map(({ id, version, at }) =>
        Object.assign(new Story(shop.engine, id), { version, startedAt: at.toISOString() }),
      );
    },

    startWorker(workerOptions, { engine } = shop) {
      workers.push(engine.startWorker(workerOptions));
      return workers.at(-1);
    },

    /** Another engine on the same PostgreSQL server, with its own pool. */
    async node({ joined = false, ...more } = {}) {
      const sql = serverPool(database.url);
      pools.push(sql);
      const node = assemble({ sql, clock, ...options, ...more });
      if (joined) await shareWakeups(sql, node.wakeups);
      return node;
    },

    /** Until this many workers, long polls and callers of flows sleep. A worker also has an alarm for its leases, and polls one for all. */
    asleep: ({ workers = 0, polls = 0, flows = 0 }) =>
      until(() => expect(clock.alarms()).toHaveLength(2 * workers + (polls && polls + 1) + flows)),

    /** On PostgreSQL, an `alongside` that keeps its transaction from committing until `release`. */
    async holdCommit() {
      const holder = await database.sql.reserve();
      await holder`select pg_advisory_lock(1)`;
      let released;
      const release = () => {
        released ??= holder`select pg_advisory_unlock(1)`.then(() => holder.release());
        return released;
      };
      onTestFinished(release);
      return { alongside: (connection) => [connection.unsafe("select pg_advisory_xact_lock(1)")], release };
    },

    /** Until this many transactions wait for a lock. */
    blocked: (count) =>
      until(async () => {
        const waiting = await database.sql`select from pg_stat_activity
          where datname = current_database() and wait_event_type = 'Lock'`;
        expect(waiting).toHaveLength(count);
      }),
  });
}
