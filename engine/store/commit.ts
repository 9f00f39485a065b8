import type { SigningKey } from "../evidence/signing.ts";
import { signed } from "../evidence/signing.ts";
import { worthKeeping } from "../logic/component-runs.ts";
import type { Changes, Instance, Participant } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { lockStartable } from "./definitions.ts";
import { appendEvents } from "./history.ts";
import { writeState } from "./state-document.ts";
import { broadcast, removeSubscriptions } from "./subscriptions.ts";
import { type Connection, isUnmet, query, type Statement } from "./table.ts";
import * as tables from "./tables.ts";
import { attachFiles, refuseUnattachable } from "./uploads.ts";

/** What the host hears of a command. */
export interface Commit extends Pick<Changes, "events" | "tasks"> {
  instance: Omit<Instance, "state">;
}

/** Lets the host store, with each command, what it has to tell others. `committed` must not throw. */
export type Outbox = (
  connection: Connection,
  changes: Commit,
) => { statement: Statement; committed(rows: object[]): void } | undefined;

/**
 * What keeps other commands out: that the request has no row yet, the lock in this connection's transaction, or that it
 * still has this version. Without the lock, the connection is the pool, where a batch is a transaction of its own.
 */
export type Guard = "new" | "lock" | { version: string };

interface Committing {
  guard: Guard;
  /** The leases on its signals count from here, and a start may have taken long. */
  now: Date;
  /** Statements that go ahead of the command's own, and after them. If one fails, so does the command. */
  before: Statement[];
  after: Statement[];
  outbox?: Outbox;
  /** Without it, requests are chained but not sealed. */
  signingKey?: SigningKey;
}

/**
 * Writes all that a command changed, and commits, in one round trip. Returns the changes, and the jobs that deliver its
 * signals, which are leased to the caller.
 */
export async function commit(connection: Connection, run: Run, committing: Committing) {
  const { guard, now, before, after, outbox, signingKey } = committing;
  const changes = run.changes();
  const { instance, broadcasts } = changes;
  if (signingKey) seal(changes, signingKey);
  const signals = broadcasts.map((signal) => broadcast(connection, signal, instance, now));
  const news = outbox?.(connection, changes);
  const state = writeState(instance.state);
  const own =
    guard === "new" ? insertInstance(connection, instance, state) : updateInstance(connection, instance, state, guard);
  await connection
    .batch([
      ...before,
      ...(guard === "new" ? [lockStartable(connection, instance.definitionId)] : []),
      own,
      ...writeRows(connection, changes, run.ports.actor),
      ...attachFiles(connection, run),
      ...signals,
      ...(news ? [news.statement] : []),
      ...after,
      ...(guard === "lock" ? [query(connection, "commit")] : []),
    ])
    .catch(refuseUnattachable);
  news?.committed(await news.statement);
  const leased = await Promise.all(signals.filter((_, index) => !broadcasts[index]?.isAsync));
  return { changes, state, version: String((await own)[0]?.version), signalJobIds: leased.flat().map(({ id }) => id) };
}

/** Only by the command that ends the request. A later seal would put the server's name to whatever was stored by then. */
function seal({ instance, events }: Changes, key: SigningKey): void {
  const last = events.at(-1);
  if (last && events.some(({ type }) => type === "request-ended"))
    instance.state.seal = signed(key, "seal", instance.id, last);
}

function insertInstance(connection: Connection, instance: Instance, state: string): Statement {
  const { id, tenant, definitionId, requester, recused, businessKey, status, startedAt, endedAt } = instance;
  return query(
    connection,
    `insert into instance (id, tenant, definition_id, requester, recused, business_key, status, started_at, ended_at, state)
     values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10::text::jsonb) returning xmin::text as version`,
    ...[id, tenant, definitionId, requester, recused, businessKey, status, startedAt, endedAt, state],
  );
}

const update = (id: string) => `update instance set status = $2, suspended = $3, ended_at = $4, state = $5::text::jsonb
  where id = ${id} returning xmin::text as version`;

/** A request that is locked counts as changed, because its holder may be stuck and this would keep a connection waiting. */
const updateIfUnchanged = `
  with updated as (${update("(select id from instance where id = $1 and xmin = $6::text::xid for no key update skip locked)")})
  select min(version) as version, require_that(count(*) = 1, 'unchanged') from updated`;

function updateInstance(
  connection: Connection,
  instance: Instance,
  state: string,
  guard: Exclude<Guard, "new">,
): Statement {
  const values = [instance.id, instance.status, instance.suspended, instance.endedAt, state];
  if (guard === "lock") return query(connection, update("$1"), ...values);
  return query(connection, updateIfUnchanged, ...values, guard.version);
}

/** Whether a commit failed its check of the version. Under a stricter isolation than ours, the server makes that check. */
export const isOutdated = (error: unknown) =>
  isUnmet(error, "unchanged") || (error instanceof Error && "code" in error && error.code === "40001");

function writeRows(connection: Connection, changes: Changes, actor: string | null): Statement[] {
  const { instance } = changes;
  return [
    ...tables.calledInstances.write(connection, instance, changes.calledInstances),
    ...tables.rounds.write(connection, instance, changes.rounds),
    ...tables.seats.write(connection, instance, changes.seats),
    ...tables.tasks.write(connection, instance, changes.tasks),
    ...tables.variables.write(connection, instance, changes.variables),
    ...tables.revisions.write(connection, instance, changes.revisions),
    ...appendEvents(connection, instance, actor, changes.events),
    ...tables.componentRuns.write(connection, instance, worthKeeping(changes.componentRuns)),
    ...admit(connection, instance, changes.participants),
    ...tables.jobs.remove(connection, changes.removed.jobs),
    ...tables.jobs.write(connection, instance, changes.jobs),
    ...tables.externalTasks.remove(connection, changes.removed.externalTasks),
    ...tables.externalTasks.write(connection, instance, changes.externalTasks),
    ...tables.subscriptions.write(connection, instance, changes.subscriptions),
    ...removeSubscriptions(connection, instance.id, changes.removed.subscriptions),
  ];
}

function admit(connection: Connection, { tenant, id }: Instance, participants: Participant[]): Statement[] {
  if (!participants.length) return [];
  const text = `insert into admission (tenant, root_id, names) select $1, $2, array_agg(name)
    from (select unnest($3::text[]) except select unnest(names) from admission where root_id = $2) added (name) having count(*) > 0`;
  const names = participants.map(({ kind, name }) => kind[0] + name);
  return [query(connection, text, tenant, id, names)];
}
