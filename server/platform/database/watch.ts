import type { Sql } from "postgres";
import { log } from "../log.ts";
import type { Session, Sessions } from "./sessions.ts";

const beatMs = 1000;
/** Counted in beats and not in time, so that a node which was itself held up does not blame the database. */
const silentBeats = 4;
/** A large value may take this long on its way before the server has anything to say. */
const bytesPerBeat = 1_000_000;

/**
 * Asks the server once a second, on a connection of its own, what Countersign's sessions are doing. That shows other
 * nodes that this one runs, takes the locks of one that does not, and finds connections that have fallen silent.
 */
export function startWatch(sql: Sql, sessions: Sessions): { stop(): void } {
  const silences = new WeakMap<Session, { received: number; beats: number }>();
  /** A closed one stays until the server has been told, which over a silent connection it never is. */
  const known = new Set<Session>();
  let unansweredBeats = 0;
  let isAsking = false;
  let isAnswered = false;

  async function look(): Promise<void> {
    const { open } = sessions;
    const closed = [...known].filter(({ isOpen }) => !isOpen);
    const abandoned = closed.map(({ pid }) => pid).filter((pid) => !open.some((session) => session.pid === pid));
    const [taken, seen] = await sql.batch([
      takeLocks(sql, sessions.name, abandoned),
      sql<{ pid: number; isWorking: boolean; isIdle: boolean }[]>`
        select pid, wait_event_type is distinct from 'Client' as "isWorking",
          state = 'idle' and state_change < now() - interval '3 s' as "isIdle"
        from pg_stat_activity
        where pid = any(${open.map(({ pid }) => pid)}::int[]) and application_name like 'countersign %'`,
    ]);
    for (const session of closed) known.delete(session);
    if (taken.length) log.warn({ sessions: taken }, "Ended the transactions of a node that had fallen silent");
    const working = new Map(seen.map(({ pid, isWorking }) => [pid, isWorking]));
    const silent = open.filter((session) => isSilent(session, working.get(session.pid)));
    // Those that have been unused meanwhile may be silent too, and each would cost a caller the same wait.
    const idle = open.filter(({ pid }) => seen.some((each) => each.pid === pid && each.isIdle));
    if (silent.length) drop([...new Set([...silent, ...idle])]);
  }

  /** Whether the server has no such session, as after a failover, or each end has long been waiting for the other. */
  function isSilent(session: Session, isWorking: boolean | undefined): boolean {
    const { received, unanswered } = session;
    const before = silences.get(session);
    const isWaiting = isWorking === undefined || (!isWorking && unanswered > 0);
    const beats = isWaiting && before?.received === received ? before.beats + 1 : 0;
    silences.set(session, { received, beats });
    return beats >= silentBeats + Math.floor(unanswered / bytesPerBeat);
  }

  function drop(silent: Session[]): void {
    const open = silent.filter(({ isOpen }) => isOpen);
    if (open.length) log.error({ connections: open.length }, "Closed database connections that had fallen silent");
    for (const session of open) session.drop();
  }

  const timer = setInterval(() => {
    for (const session of sessions.open) known.add(session);
    // With no connection to ask on, it is unknown which sessions are working, so none that waits is believed to be.
    if (!isAnswered) drop(sessions.open.filter((session) => isSilent(session, false)));
    if (isAsking) {
      // Idle connections go too, or each would cost a caller the same wait.
      if (++unansweredBeats === silentBeats) drop(sessions.open);
      return;
    }
    [isAsking, unansweredBeats] = [true, 0];
    // Whoever needs the database meets the same error, and reports it.
    void look()
      .then(
        () => (isAnswered = true),
        () => (isAnswered = false),
      )
      .finally(() => (isAsking = false));
  }, beatMs).unref();
  return { stop: () => clearInterval(timer) };
}

/**
 * Ends sessions, so that their locks are free and nothing of theirs can commit. One that waits for its client is stalled,
 * also if it shows as `active`, in the middle of a batch or an answer, where none of PostgreSQL's own timeouts ends it.
 * A node that is only busy looks like a frozen one, so it has longer while nobody waits. Rows that others skip, such as
 * jobs, never have anyone waiting. All of a frozen node's transactions end at once, since they may queue for one lock.
 */
function takeLocks(sql: Sql, self: string, abandoned: number[]) {
  return sql<{ pid: number; node: string }[]>`
    with session as materialized (
      select pid, substring(application_name for 20) as node, application_name like '% watch' as is_watch,
        xact_start is not null as in_transaction, backend_xid is not null as has_written, wait_event_type as waits_for,
        now() - state_change as quiet
      from pg_stat_activity
      where datname = current_database() and usename = session_user and pid <> pg_backend_pid()
        and application_name ~ '^countersign [0-9a-f]{8}( watch)?$'),
    stalled as (select * from session where in_transaction and waits_for = 'Client' and quiet > '4 s'),
    frozen as (
      select node from stalled
      where node <> ${self} and node not in (select node from session where is_watch and quiet < '3 s')
        and (has_written and quiet > '10 s' or pid in (
          select unnest(pg_blocking_pids(pid)) from pg_stat_activity where wait_event_type = 'Lock'))),
    ended as materialized (
      select pid, node, in_transaction, pg_terminate_backend(pid) from session
      where in_transaction and node in (select node from frozen)
        or pid in (select pid from stalled where has_written and quiet > '60 s')
        or node = ${self} and pid = any(${abandoned}::int[]))
    select pid, node from ended where in_transaction`;
}
