// The checks of `approvals/rights.ts` that lists need, again in SQL. A property test holds the two together.

import type { Fragment, Sql } from "postgres";
import { widePrefix } from "../runtime/alike.ts";

type Person = string | Fragment;

const holderOf = (sql: Sql, task: string) =>
  sql`case when ${sql(task)}.delegation = 'pending' then ${sql(task)}.owner else ${sql(task)}.assignee end`;

const stepKey = (sql: Sql) => sql`(task.definition_id || ' ' || task.step)`;

/** `hasPart`. Beside a seat or a signer's task, only a signer's parent can be a part, where the step has no policy. */
function hasPart(sql: Sql, person: Person) {
  const counts = sql`other.state not in ('removed', 'outdated') and ${holderOf(sql, "other")} = ${person}`;
  return sql`(task.kind <> 'subtask' and (
    exists (select from seat where round_id = task.round_id and holder = ${person})
    or exists (select from task other where other.kind = 'signer' and other.token_id = task.token_id
      and other.id <> task.id and other.round_id is not distinct from task.round_id and ${counts})
    or task.round_id is null and exists (select from task other where other.id = task.parent_id and ${counts})))`;
}

/** An instance of a wide loop may have no token of its own in the state. Its id begins with its loop's. */
const isInWideLoop = (sql: Sql, task: string, loopId: Fragment) =>
  sql`starts_with(${sql(task)}.token_id, ${widePrefix}::text || (${loopId}))`;

/** `isRemoved`, where `own` is the task's request. In a loop, the visit is the parent of the task's token. */
function isRemoved(sql: Sql, person: Person) {
  return sql`exists (select from jsonb_array_elements(own.state->'removed') removal
    where removal->>'person' = ${person} and (removal->>'visit' = task.token_id
      or ${isInWideLoop(sql, "task", sql`removal->>'visit'`)} or own.state->'tokens'
      @> jsonb_build_array(jsonb_build_object('id', task.token_id, 'parentId', removal->>'visit'))))`;
}

/** `isRecusedFrom`, where `own` is the task's request. */
const isRecused = (sql: Sql, person: Person) => sql`(task.is_approval and own.recused = ${person}
  or task.kind <> 'subtask' and own.requester = ${person} and own.state->'recusingSteps' @> to_jsonb(${stepKey(sql)}))`;

/** A condition on an offered `task`: `checkMayClaimFor`. */
export function mayClaim(sql: Sql, person: Person) {
  return sql`(not exists (select from instance own where own.id = task.root_id
    and (${isRecused(sql, person)} or ${isRemoved(sql, person)})) and not ${hasPart(sql, person)})`;
}

/** A condition on a held `task`: `standsIn` and `checkMayTake`, for someone who stands in for its holder. */
export function mayStandIn(sql: Sql, person: Person) {
  const isRequester = sql`(task.is_approval or task.kind = 'signer') and own.requester = ${person}`;
  // A request that was stored without its deputies lists the seat, and its page says whether it can be used.
  const isNoDeputy = sql`exists (select from seat where seat.id = task.seat_id and designated and first_holder is distinct from ${person}
    and not own.state->'deputies'->${stepKey(sql)}
      @> jsonb_build_array(jsonb_build_object('person', first_holder, 'deputy', ${person}::text)))`;
  return sql`(task.kind <> 'resubmit' and task.delegation is distinct from 'pending' and not ${hasPart(sql, person)}
    and not exists (select from instance own where own.id = task.root_id
      and (${isRequester} or ${isRecused(sql, person)} or ${isNoDeputy} or ${isRemoved(sql, person)} or ${isBarredFromLoop(sql, person)})))`;
}

/** `hasPlainPart`, or the requester, in a loop over people. `own` is the task's request. */
function isBarredFromLoop(sql: Sql, person: Person) {
  const tokens = sql`jsonb_array_elements(own.state->'tokens')`;
  return sql`(task.round_id is null and task.kind <> 'subtask' and exists (
    select from ${tokens} whole
    where whole->'loop' ? 'voters'
      and (whole->>'id' = (select token->>'parentId' from ${tokens} token where token->>'id' = task.token_id)
        or ${isInWideLoop(sql, "task", sql`whole->>'id'`)})
      and (own.requester = ${person} or whole->'loop'->'voters' ? ${person}
        or exists (select from jsonb_array_elements(whole->'loop'->'items') with ordinality as listed(item, place)
          where place > (whole->'loop'->'started')::int and item->>'text' = ${person})
        or exists (select from task other
          where other.root_id = own.id and other.id <> task.id and other.kind <> 'subtask' and ${holderOf(sql, "other")} = ${person}
            and case when ${isInWideLoop(sql, "other", sql`whole->>'id'`)}
              then other.state in ('open', 'waiting', 'approved', 'rejected', 'completed')
              else other.state in ('open', 'waiting')
                and other.token_id in (select token->>'id' from ${tokens} token where token->>'parentId' = whole->>'id') end))))`;
}
