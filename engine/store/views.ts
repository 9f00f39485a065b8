import { widePrefix } from "../runtime/alike.ts";

// SQL for a host's lists. Only the engine knows the keys of `instance.state` and `job.data`; these fragments give them
// as plain columns. Each is a constant text about a row of the surrounding query. PostgreSQL pulls a lateral subquery
// up into that query, so a column that nobody selects costs nothing.

/** The revision of the data of the row `instance`. */
export const revision = "(instance.state->>'revision')::int";

/** The names of the variables that the row `instance` was started with, as JSON. */
export const startedWith = "coalesce(instance.state->'facts', '[]')";

/** `statusOf`, for the row `instance`. */
export const status = `case when instance.status = 'running' and instance.state->'returned'->>'to' = 'requester'
  then 'returned' else instance.status end`;

/** The row `instance` went back to its requester or to a step, which has yet to act. */
export const isReturned = "(instance.status = 'running' and instance.state->'returned'->>'to' is not null)";

/** `RequestFacts.hasEveryApproval`, for the row `instance`. */
export const hasEveryApproval = "(instance.status = 'running' and instance.state ? 'hasEveryApproval')";

/** One of the jobs or external tasks of the row `instance` has no attempts left. */
export const hasIncident = `exists (select from job where root_id = instance.id and retries = 0
  union all select from external_task where root_id = instance.id and retries = 0)`;

/** The keys of the called processes that recuse the requester of the row `instance`, as JSON. */
export const recusingCalls = "coalesce(instance.state->'recusingCalls', '[]')";

/** `RequestFacts.standingVisits` as JSON, for the row `instance`. */
export const standingVisits = `(select coalesce(json_agg(json_strip_nulls(json_build_object('step', visit->'step', 'token', visit->'token'))), '[]')
  from jsonb_array_elements(instance.state->'steps') visit where not visit ? 'undone')`;

/**
 * A lateral table of the tokens of the row `instance`. `called_id` is null in the request's own process. A token that
 * `is_process` stands for a called process, and one that `is_loop` for a multi-instance activity as a whole. One
 * `in_transition` waits for the job before or after an `async` element's work.
 */
export const tokens = `lateral (
  select each.id, token->>'parentId' as parent_id, token->>'elementId' as element_id,
    token->>'instanceId' as called_id, token ? 'process' as is_process, token ? 'loop' as is_loop,
    coalesce(token->'waits' @> '[{"kind": "arrival"}]' or token->'waits' @> '[{"kind": "departure"}]', false) as in_transition
  from jsonb_array_elements(instance.state->'tokens') token, lateral (
    select token->>'id' union all
    select '${widePrefix}' || (token->>'parentId') || index
    from decode(token->>'alike', 'base64') alike, generate_series(0, 8 * length(alike) - 1) index
    where get_bit(alike, index) = 1) each (id))`;

/**
 * A lateral table of the tokens of the row `instance` that nothing will move: those at a join when every path of their
 * scope has arrived somewhere, and those that wait for nothing at all.
 */
export const strandedTokens = `lateral (
  select token->>'id' as id, token->>'elementId' as element_id, token->>'instanceId' as called_id
  from jsonb_array_elements(instance.state->'tokens') token
  where case
    when token ? 'arrived' then not exists (select from jsonb_array_elements(instance.state->'tokens') other
      where other->'parentId' = token->'parentId' and not other ? 'arrived')
    else not token ? 'waits'
      and not instance.state->'tokens' @> jsonb_build_array(jsonb_build_object('parentId', token->'id'))
      and not exists (select from task where root_id = instance.id and token_id = token->>'id' and task.state = 'open') end)`;

/**
 * A lateral table of the messages, signals, conditions and triggers that the tokens of the row `instance` wait for. One
 * that has a subscription shares its `id`.
 */
export const awaitedEvents = `lateral (
  select wait->>'id' as id, wait->>'kind' as kind, wait->>'name' as name, wait->>'elementId' as element_id,
    token->>'instanceId' as called_id
  from jsonb_array_elements(instance.state->'tokens') token cross join jsonb_array_elements(token->'waits') wait
  where wait->>'kind' in ('message', 'signal', 'condition', 'trigger'))`;

/**
 * What the row `job` is for, if it is a timer: a step's `deadline`, the `reminder` before it, its `timeout`, an
 * element's `time-limit`, or a BPMN timer `event`. Null for any other job.
 */
export const timerPurpose = `case when job.kind <> 'timer' then null
  when job.data->'timeout'->>'isReminder' = 'true' then 'reminder' when job.data->'timeout' ? 'due' then 'deadline'
  when job.data ? 'timeout' then 'timeout' when job.data ? 'isLimit' then 'time-limit' else 'event' end`;

/** The row `history` has an event of a rare type, and is not just a comment. A partial index holds these. */
export const isMoreThanTalk = `(packed like '%"type":"%' and (packed not like '%"type":"commented"}' or strpos(packed, E'\\n') > 0))`;

const eventsInRows = (condition: string) => `lateral (
  select event.* from (select sequence from history where root_id = request.id and ${condition} offset 0) stored
  cross join lateral (select * from event where root_id = request.id and batch = stored.sequence offset 0) event)`;

/** A lateral table of the events in such rows, of the request `request.id`. Unlike `event`, it is cheap among many comments. */
export const eventsBeyondTalk = eventsInRows(isMoreThanTalk);

/** The same for the rows that copy or mention someone. */
export const eventsThatShare = eventsInRows(
  `packed like '%"type":"%' and packed like any(array['%"mentions":["%', '%"type":"request-copied"%'])`,
);
