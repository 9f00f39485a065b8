import type { Job } from "../runtime/records.ts";
import { type Connection, query, requireRow, type Statement } from "./table.ts";
import { jobs } from "./tables.ts";
import type { Claimed } from "./unfinished.ts";

/** A job as it was read. With a `leaseId`, nothing commits for it unless that lease still stands. */
export type StoredJob = Job & Claimed & { tenant: string; rootId: string | null };

const columns = `${jobs.columns}, job.tenant, root_id as "rootId", lease_id as "leaseId"`;

/** With `not exists`, PostgreSQL reads every request to find the suspended ones: 35 ms a claim among 100,000. */
export const isRunnable = `retries > 0
  and (select suspended from instance where instance.id = root_id) is not true
  and not (root_id is null and kind in ('start-timer', 'event')
    and exists (select from definition where definition.id = definition_id and suspended))`;

/**
 * After an outage, several may be overdue at once. The first deadline must still be the one that decides, and a
 * suspension must come before its end. Start timers hold up nothing, since a suspended one waits for that end.
 * A request makes one call at a time, so that each sees what the last one set, and a slow system takes one worker's place.
 */
const isInTurn = `case
  when kind = 'timer' then not exists (select from job earlier
    where earlier.root_id = job.root_id and earlier.kind = 'timer' and earlier.retries > 0 and earlier.due_at < job.due_at)
  when kind in ('suspension', 'start-timer') then not exists (select from job earlier
    where earlier.root_id is null and earlier.definition_id = job.definition_id and earlier.kind = 'suspension'
    and earlier.retries > 0 and earlier.due_at < job.due_at)
  when kind = 'call' then case when exists (select from job earlier
      where earlier.root_id = job.root_id and earlier.kind = 'call' and earlier.retries > 0
      and (earlier.due_at, earlier.id) < (job.due_at, job.id)) then false
    else not exists (select from job other
      where other.root_id = job.root_id and other.kind = 'call' and other.id <> job.id and other.lease_until > $1::timestamptz) end
  else true end`;

const isDue = `${isRunnable} and due_at <= $1::timestamptz and ${isInTurn}`;

/** Which jobs a claim takes. */
export interface Wanted {
  requestId?: string;
  calls?: "only" | "none";
}

const isWanted = ({ calls }: Wanted) => (calls ? `kind ${calls === "only" ? "=" : "<>"} 'call'` : "true");

/** `for update` is the one lock that passes over the rows that `find` holds. */
export function claim(
  connection: Connection,
  most: number,
  now: Date,
  lease: { id: string; until: Date },
  wanted: Wanted = {},
) {
  const { requestId } = wanted;
  return query<StoredJob>(
    connection,
    `with due as materialized (
       select id, unfinished from job where ${isDue} and (lease_until is null or lease_until <= $1::timestamptz)
       and ${isWanted(wanted)} ${requestId ? "and root_id = $5" : ""}
       order by priority desc, due_at limit $2 for update skip locked)
     update job set lease_id = $3, lease_until = $4, unfinished = greatest(due.unfinished, 1)
     from due where job.id = due.id returning ${columns}, due.unfinished`,
    ...[now, most, lease.id, lease.until, ...(requestId ? [requestId] : [])],
  );
}

export async function hasDueCall(connection: Connection, rootId: string, now: Date): Promise<boolean> {
  const text = `select from job where root_id = $2 and kind = 'call' and ${isRunnable} and due_at <= $1 limit 1`;
  return (await query(connection, text, now, rootId)).length > 0;
}

/** Returns false if the lease is lost, or the data is no longer as it was. */
export async function replaceData(connection: Connection, { id, leaseId }: StoredJob, before: string, after: string) {
  const text = `update job set data = $4::text::jsonb
    where id = $1 and ($2::text is null or lease_id = $2) and data = $3::text::jsonb`;
  return (await query(connection, text, id, leaseId, before, after)).count > 0;
}

/** One more attempt, at once, for those of these that have failed. */
export function retryFailed(connection: Connection, ids: string[], now: Date): Statement {
  const text = "update job set retries = retries + 1, due_at = $2 where id = any($1::text[]) and failed_at is not null";
  return query(connection, text, ids, now);
}

/** A row that is locked is being finished or removed. Waiting for it could deadlock with that command. */
export async function renew(connection: Connection, held: StoredJob[], until: Date): Promise<void> {
  await query(
    connection,
    `update job set lease_until = $3 where id in (
       select id from job where id = any($1::text[]) and lease_id = any($2::text[]) for no key update skip locked)`,
    ...[held.map(({ id }) => id), held.map(({ leaseId }) => leaseId), until],
  );
}

export async function release(connection: Connection, { id, leaseId }: StoredJob): Promise<void> {
  await query(
    connection,
    "update job set lease_id = null, lease_until = null, unfinished = 0 where id = $1 and lease_id = $2",
    id,
    leaseId,
  );
}

/**
 * When a claim can next succeed: the first job that is not yet due, or the first lease of a due one to run out. A lease
 * that was over before the last claim began, at `now`, belongs to a handler that is still at work.
 */
export async function nextChance(connection: Connection, now: Date, wanted: Wanted): Promise<Date | null> {
  const [row] = await query<{ at: Date | null }>(
    connection,
    `select least(
       (select due_at from job where ${isRunnable} and due_at > $1::timestamptz order by due_at limit 1),
       (select min(case when lease_until <= $1 then $1 + interval '1 second' else coalesce(lease_until, due_at) end)
        from (select lease_until, due_at from job where ${isDue} and ${isWanted(wanted)} order by due_at limit 1000) unclaimed)) as at`,
    now,
  );
  return row?.at ?? null;
}

/**
 * In a transaction, this keeps others from claiming the job, but lets its lease be renewed. A handler that blocks its
 * process renews nothing, and two nodes would take the job from each other for ever.
 */
export async function find(connection: Connection, id: string): Promise<StoredJob | undefined> {
  const text = `select ${columns}, unfinished from job where id = $1 for key share`;
  return (await query<StoredJob>(connection, text, id))[0];
}

export function suspensionsOf(connection: Connection, definitionId: string) {
  const text = `select ${jobs.columns} from job where root_id is null and definition_id = $1 and kind = 'suspension'`;
  return query<Job>(connection, text, definitionId);
}

/** The row stays locked until the commit, so the lease cannot be lost after this. A start timer can change version. */
export function requireLease(connection: Connection, { id, leaseId, definitionId }: StoredJob): Statement {
  const rows =
    "select from job where id = $1 and ($2::text is null or lease_id = $2) and definition_id = $3 for update";
  return requireRow(connection, "lease", rows, id, leaseId, definitionId);
}

export function writeFailure(connection: Connection, job: Job, unfinished = 0): Statement {
  const { id, retries, dueAt, error, errorDetails, failedAt } = job;
  return query(
    connection,
    `update job set retries = $2, due_at = $3, error = $4, error_details = $5, failed_at = $6, unfinished = $7,
       lease_id = null, lease_until = null where id = $1`,
    ...[id, retries, dueAt, error, errorDetails, failedAt, unfinished],
  );
}

export type JobChange = Partial<Pick<Job, "retries" | "dueAt" | "priority">>;

export function writeChange(
  connection: Connection,
  id: string,
  { retries, dueAt, priority }: JobChange,
  now: Date,
): Statement {
  return query(
    connection,
    `update job set retries = coalesce($2, retries), due_at = coalesce($3, due_at), priority = coalesce($4, priority),
       failed_at = case when $2 = 0 then coalesce(failed_at, $5) else failed_at end where id = $1`,
    ...[id, retries ?? null, dueAt ?? null, priority ?? null, now],
  );
}
