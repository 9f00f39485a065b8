import type { Sql } from "postgres";
import { isRefusal, Refusal, refusalKinds } from "../../../engine/base/refusal.ts";
import { hiddenIn } from "../../../engine/compile/infer/step-access.ts";
import { overseen, oversees, requireVisible, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";

/**
 * The variables of a request that this viewer may not see. Whether they may see the request at all is asked elsewhere.
 * The requester and those who oversee see everything. Anyone else sees a field that some step hides only if a step of
 * their own shows it.
 */
export async function hiddenFrom(context: Context, viewer: Viewer, requestId: string): Promise<Set<string>> {
  return (await hiddenFromEach(context, viewer, [requestId])).get(requestId) ?? new Set();
}

/** `hiddenFrom` for a list, by request. */
export async function hiddenFromEach(context: Context, viewer: Viewer, requestIds: string[]) {
  const {
    sql,
    engine: { repository },
  } = context;
  if (oversees(viewer)) return new Map(requestIds.map((id) => [id, new Set<string>()]));
  const limited = sql`requester is distinct from ${viewer.id} and not ${overseen(sql, viewer)}`;
  const hidden = await hiddenFromAnyone(context, requestIds, limited);
  const hiding = requestIds.filter((id) => hidden.get(id)?.size);
  for (const { requestId, definitionId, step } of hiding.length ? await stepsOf(context, viewer, hiding) : []) {
    const { model } = await repository.compiled(definitionId);
    const node = model.nodes.get(step);
    if (node?.type !== "userTask") continue;
    hidden.set(requestId, new Set([...(hidden.get(requestId) ?? [])].filter((name) => node.hidden.has(name))));
  }
  return hidden;
}

/** What any step hides, by request. It is empty for those that fail `only`, a condition on `instance`. */
export async function hiddenFromAnyone(
  { sql, engine: { repository } }: Context,
  requestIds: string[],
  only = sql`true`,
) {
  const hidden = new Map(requestIds.map((id) => [id, new Set<string>()]));
  const versions = await sql<{ requestId: string; definitionId: string }[]>`
    select id as "requestId", unnest(definition_id || array(
      select distinct definition_id from called_instance where root_id = instance.id)) as "definitionId"
    from instance where id = any(${requestIds}::text[]) and ${only}`;
  for (const { requestId, definitionId } of versions) {
    for (const name of hiddenIn((await repository.compiled(definitionId)).model)) hidden.get(requestId)?.add(name);
  }
  return hidden;
}

/**
 * A condition on a `variable` of an `instance`. A match would tell its value, so a field that any step hides is searched
 * only for those who see everything.
 */
export function isSearchable(sql: Sql, viewer: Viewer) {
  if (oversees(viewer)) return sql`true`;
  return sql`(instance.requester = ${viewer.id} or ${overseen(sql, viewer)} or not exists (
    select from definition where variable.name = any(hidden_fields) and definition.id = any(instance.definition_id
      || array(select definition_id from called_instance where root_id = instance.id))))`;
}

/** Waits for a command, and rewords a refusal that would quote or name a hidden field. */
export async function withoutHidden<T>(
  context: Context,
  viewer: Viewer,
  target: { requestId: string } | { taskId: string },
  command: Promise<T>,
): Promise<T> {
  try {
    return await command;
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const { code, details } = error;
    const isStuck = refusalKinds[code] === "cannot-continue";
    if (!isStuck && code !== "stale-revision") throw error;
    const hidden = await hiddenFrom(context, viewer, (await requireVisible(context, viewer, target)).id);
    if (!hidden.size) throw error;
    // The reason can quote any variable, and so can a plugin's.
    if (isStuck)
      throw new Refusal(
        "cause-withheld",
        "The process could not continue. The cause may quote a hidden field, so ask an admin.",
      );
    const changed = (details.changed as string[]).filter((name) => !hidden.has(name));
    const names = changed.join(", ") || "…";
    throw new Refusal(code, `Since you looked, this changed: ${names}.`, {
      changed,
      names,
      revision: details.revision,
    });
  }
}

/** The steps whose tasks the viewer holds, is offered, stands in at or has decided. Only history knows those passed on. */
function stepsOf({ sql }: Context, { id, groups, standsInFor = [] }: Viewer, requestIds: string[]) {
  return sql<{ requestId: string; definitionId: string; step: string }[]>`
    select distinct root_id as "requestId", definition_id as "definitionId", step from task
    where root_id = any(${requestIds}::text[])
    and (${id} in (assignee, actor) or ${id} = any(candidate_users) or candidate_groups && ${groups}::text[]
      or state = 'open' and assignee = any(${standsInFor}::text[])
      or id in (select text::jsonb->>'task' from event where root_id = any(${requestIds}::text[])
                and type in ('task-released', 'task-transferred', 'task-delegated', 'task-resolved')
                and ${id} in (text::jsonb->>'from', text::jsonb->>'to')))`;
}
