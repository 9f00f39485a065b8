import type { Sql } from "postgres";
import { engineSql } from "../../../engine/host.ts";
import { type ProcessModel, triggerOf } from "../../../engine/model/graph.ts";
import type { Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { rowsBy } from "../../platform/database/by-index.ts";
import { errorFor, type Projections } from "../projection.ts";

type EventKind = "message" | "signal" | "condition" | "trigger";

/** Something other than a person that a request waits for. The instances of a multi-instance step are one. */
export interface Wait {
  elementId: string;
  /** A `time-limit` ends its step when it is due, and a `side-timer` starts something beside it. */
  kind: "timer" | "time-limit" | "side-timer" | "job" | "worker" | EventKind;
  /** The name of a message or a signal. */
  name?: string;
  step?: string;
  /** When a timer is due, or a job that has failed is tried again. Null for a timer that reads what the viewer is not shown. */
  until: Date | null;
  /** An incident: it has no attempts left. */
  failed: boolean;
  error: string | null;
}

type Stored = Omit<Wait, "kind" | "step"> & {
  requestId: string;
  instanceId: string;
  definitionId: string;
  kind: "timer" | "time-limit" | "job" | "worker";
};

/** What each of the projected requests waits for, by its id. */
export async function waitsOf({ sql, engine: { repository } }: Context, viewer: Viewer, projections: Projections) {
  const ids = projections.requestIds;
  const stored = await sql<Stored[]>`
    select root_id as "requestId", definition_id as "definitionId", element_id as "elementId", kind, failed,
      (array_agg(coalesce(instance_id, root_id) order by until))[1] as "instanceId",
      min(until) as until, (array_agg(error order by failed_at desc nulls last))[1] as error
    from (
      select root_id, instance_id, definition_id, element_id, created_at, error, failed_at, retries = 0 as failed,
        case when timer.purpose = 'time-limit' then 'time-limit' when kind = 'timer' then 'timer' else 'job' end as kind,
        case when kind = 'timer' or failed_at is not null then due_at end as until
      from job cross join lateral (select ${sql.unsafe(engineSql.timerPurpose)}) timer (purpose)
      where timer.purpose is null or timer.purpose in ('time-limit', 'event')
      union all
      select root_id, instance_id, definition_id, element_id, created_at, error, failed_at, coalesce(retries = 0, false), 'worker', null
      from external_task) work
    where root_id = any(${ids}::text[]) group by 1, 2, 3, 4, 5 order by min(created_at), 3`;
  const waits = new Map<string, Wait[]>(ids.map((id) => [id, []]));
  for (const { requestId, instanceId, definitionId, error, ...wait } of stored) {
    const { model } = await repository.compiled(definitionId);
    const node = model.nodes.get(wait.elementId);
    const onBoundary = wait.kind === "timer" && node?.type === "boundaryEvent";
    const timer = node && wait.kind === "timer" ? triggerOf(node) : undefined;
    const isUntold = node && timer?.kind === "timer" && !projections.of(requestId).reads(timer.when, node, instanceId);
    waits.get(requestId)?.push({
      ...wait,
      until: isUntold ? null : wait.until,
      kind: onBoundary ? (node.interrupting ? "time-limit" : "side-timer") : wait.kind,
      step: stepNameOf(model, wait.elementId),
      error: errorFor(viewer, error),
    });
  }
  for (const { requestId, instanceId, definitionId, kind, ...wait } of await awaitedEvents(sql, ids)) {
    const node = (await repository.compiled(definitionId)).model.nodes.get(wait.elementId);
    // A boundary event or an event subprocess only listens while the request waits for something else.
    if (node?.type === "boundaryEvent" || node?.type === "startEvent") continue;
    const trigger = node && triggerOf(node);
    const isNamed = trigger?.kind === "message" || trigger?.kind === "signal";
    const isUntold = node && isNamed && !projections.of(requestId).reads(trigger.name, node, instanceId);
    const name = isUntold ? "…" : wait.name;
    waits.get(requestId)?.push({ ...wait, kind, name, step: node?.name, until: null, failed: false, error: null });
  }
  return waits;
}

/** Read from the tokens, because a condition or a trigger may have no subscription. */
function awaitedEvents(sql: Sql, ids: string[]) {
  return sql<
    (Pick<Stored, "requestId" | "instanceId" | "definitionId" | "elementId"> & { kind: EventKind; name: string })[]
  >`
    select distinct on (1, 2, 3) instance.id as "requestId",
      coalesce((select definition_id from called_instance where id = wait.called_id), instance.definition_id) as "definitionId",
      wait.element_id as "elementId", coalesce(wait.called_id, instance.id) as "instanceId", wait.kind,
      coalesce(wait.name, (select name from subscription where id = wait.id), '') as name
    from ${rowsBy(sql, "instance", sql`id = any(${ids}::text[])`)} cross join ${sql.unsafe(engineSql.awaitedEvents)} wait
    where instance.status = 'running' order by 1, 2, 3`;
}

/** People know a boundary event by the step that it is attached to. */
export function stepNameOf({ nodes }: ProcessModel, elementId: string): string | undefined {
  const node = nodes.get(elementId);
  if (node?.type !== "boundaryEvent") return node?.name;
  return [...nodes.values()].find(({ boundaries }) => boundaries.includes(node))?.name ?? node.name;
}

/** A condition on `instance`: one of its jobs or external tasks has no attempts left. */
export const hasIncident = (sql: Sql) => sql.unsafe(engineSql.hasIncident);
