import { newId } from "../base/ids.ts";
import { defaultAttempts } from "../runtime/new-job.ts";
import type { Job } from "../runtime/records.ts";
import type { NamedValue } from "../runtime/state.ts";
import { type Connection, query, type Statement } from "./table.ts";

/** A schedule, or a subscription to an event, that starts a process's newest version. A schedule's job has its id. */
export interface FlowTrigger {
  id: string;
  tenant: string;
  processId: string;
  kind: "schedule" | "event";
  /** The timer's text, or the event's name. */
  on: string;
  variables: NamedValue[];
  createdBy: string | null;
  createdAt: Date;
}

export function insertTrigger(connection: Connection, trigger: FlowTrigger): Statement {
  const { id, tenant, processId, kind, on, variables, createdBy, createdAt } = trigger;
  return query(
    connection,
    `insert into flow_trigger (id, tenant, process_id, kind, "on", variables, created_by, created_at)
     values ($1, $2, $3, $4, $5, $6::text::jsonb, $7, $8)`,
    ...[id, tenant, processId, kind, on, JSON.stringify(variables), createdBy, createdAt],
  );
}

/** The job goes first, as in a firing, so the two queue instead of deadlocking. */
export const removeTrigger = (connection: Connection, id: string): Statement[] => [
  query(connection, "delete from job where id = $1 and kind = 'schedule'", id),
  query(connection, "delete from flow_trigger where id = $1", id),
];

/** Each with the version that it would start now, as `definition_id`. */
export const activeTriggers = `(select flow_trigger.*, definition.id as definition_id from flow_trigger
  join process on process.id = flow_trigger.process_id
  join definition on definition.process_id = process.id and version = latest_version and not deleted and not suspended) active`;

/**
 * The start is a job of its own, so that one which fails does not hold up the occurrences after it. While an earlier one of
 * the same version is an incident for killing its nodes, this one has its unfinished attempts too, and is not begun.
 */
export function insertOccurrence(
  connection: Connection,
  scheduleId: string,
  now: Date,
  mostUnfinished: number,
): Statement {
  return query(
    connection,
    `insert into job (id, tenant, definition_id, kind, data, priority, retries, created_at, due_at, unfinished)
     select $2, tenant, definition_id, 'event', jsonb_build_object('subscription', id, 'values', variables, 'hops', 0), 0, $3, $4, $4,
       case when exists (select from job where definition_id = active.definition_id and root_id is null and kind = 'event'
         and retries = 0 and unfinished > 0 and data->>'subscription' = $1) then $5::int else 0 end
     from ${activeTriggers} where id = $1`,
    ...[scheduleId, newId(), defaultAttempts, now, mostUnfinished],
  );
}

/** The row is kept, so a removal that waits for this commit still finds it. Its lease goes, so no one fires it twice. */
export function moveSchedule(connection: Connection, { id, data, dueAt }: Pick<Job, "id" | "data" | "dueAt">) {
  return query(
    connection,
    `update job set data = $2::text::jsonb, due_at = $3, retries = $4, error = null, error_details = null, failed_at = null,
       lease_id = null, lease_until = null, unfinished = 0 where id = $1`,
    ...[id, JSON.stringify(data), dueAt, defaultAttempts],
  );
}
