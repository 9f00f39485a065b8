import { hiddenAt, hiddenIn } from "../../engine/forms/step-access.ts";
import { oversees, type Viewer } from "../access.ts";
import type { Context } from "../context.ts";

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
  const { sql, repository } = context;
  const hidden = new Map(requestIds.map((id) => [id, new Set<string>()]));
  if (oversees(viewer)) return hidden;
  const versions = await sql<{ requestId: string; definitionId: string }[]>`
    select id as "requestId", unnest(definition_id || array(
      select distinct definition_id from called_instance where root_id = instance.id)) as "definitionId"
    from instance where id = any(${requestIds}::text[]) and requester is distinct from ${viewer.id}`;
  for (const { requestId, definitionId } of versions) {
    for (const name of hiddenIn((await repository.compiled(definitionId)).model)) hidden.get(requestId)?.add(name);
  }
  const hiding = requestIds.filter((id) => hidden.get(id)?.size);
  for (const { requestId, definitionId, step } of hiding.length ? await stepsOf(context, viewer, hiding) : []) {
    const { model } = await repository.compiled(definitionId);
    const node = model.nodes.get(step);
    if (node?.type !== "userTask") continue;
    const here = hiddenAt(model, node);
    hidden.set(requestId, new Set([...(hidden.get(requestId) ?? [])].filter((name) => here.has(name))));
  }
  return hidden;
}

/** The steps whose tasks the viewer holds, is offered or has decided. Only the history knows those that they passed on. */
function stepsOf({ sql }: Context, { id, groups }: Viewer, requestIds: string[]) {
  return sql<{ requestId: string; definitionId: string; step: string }[]>`
    select distinct root_id as "requestId", definition_id as "definitionId", step from task
    where root_id = any(${requestIds}::text[])
    and (${id} in (assignee, actor) or ${id} = any(candidate_users) or candidate_groups && ${groups}::text[]
      or id in (select text::jsonb->>'task' from event where root_id = any(${requestIds}::text[])
                and type in ('task-released', 'task-transferred', 'task-delegated', 'task-resolved')
                and ${id} in (text::jsonb->>'from', text::jsonb->>'to')))`;
}
