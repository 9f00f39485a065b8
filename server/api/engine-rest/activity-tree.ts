import { kindOf } from "../../../engine/model/element-kind.ts";
import type { Call } from "./call.ts";
import { executionIdOf, tokens } from "./executions.ts";
import { findColumns, list } from "./query/read.ts";
import { incidents } from "./tables/incidents.ts";
import { instances } from "./tables/instances.ts";

interface TokenRow {
  id: string;
  parentId: string | null;
  elementId: string;
  isLoop: boolean;
  isInTransition: boolean;
}

const tokenRows = `(select coalesce(json_agg(json_build_object('id', id, 'parentId', parent_id, 'elementId', element_id,
  'isLoop', is_loop, 'isInTransition', in_transition)), '[]') from (${tokens}) token)`;

/** A running process instance's tokens as Camunda's tree of activity instances. */
export async function activityTree(call: Call, processInstanceId: string) {
  const instance = await findColumns<{ rootId: string; definitionId: string; tokens: TokenRow[] }>(
    call,
    instances,
    processInstanceId,
    {
      rootId: "process_instance.root_id",
      definitionId: "process_instance.definition_id",
      tokens: tokenRows,
    },
  );
  const { model } = await call.context.engine.repository.compiled(instance.definitionId);
  const open = await list(call, incidents, { processInstanceId });
  const ids = new Set(instance.tokens.map(({ id }) => id));
  const children = new Map<string | null, TokenRow[]>();
  for (const token of instance.tokens) {
    const parentId = token.parentId !== null && ids.has(token.parentId) ? token.parentId : null;
    children
      .set(parentId, children.get(parentId) ?? [])
      .get(parentId)
      ?.push(token);
  }

  function described(id: string, parentId: string | null, activity: { id: string; type?: string; name?: string }) {
    const own = open.filter(({ executionId }) => executionId === id);
    return {
      id,
      parentActivityInstanceId: parentId,
      activityId: activity.id,
      activityType: activity.type ?? null,
      activityName: activity.name ?? null,
      processInstanceId,
      processDefinitionId: instance.definitionId,
      incidentIds: own.map(({ id }) => id),
      incidents: own.map(({ id, activityId }) => ({ id, activityId })),
    };
  }

  function describedToken(token: TokenRow, parentId: string) {
    const node = model.nodes.get(token.elementId);
    const activity = token.isLoop
      ? { id: `${token.elementId}#multiInstanceBody`, type: "multiInstanceBody" }
      : { id: token.elementId, type: node && kindOf(node), name: node?.name };
    return described(executionIdOf(instance.rootId, token.id), parentId, activity);
  }

  function branch(item: ReturnType<typeof described>, tokenId: string | null): object {
    const inside = children.get(tokenId) ?? [];
    return {
      ...item,
      name: item.activityName,
      executionIds: [item.id],
      childActivityInstances: inside
        .filter((token) => !token.isInTransition)
        .map((token) => branch(describedToken(token, item.id), token.id)),
      childTransitionInstances: inside
        .filter((token) => token.isInTransition)
        .map((token) => describedToken(token, item.id))
        .map((child) => ({ ...child, executionId: child.id, targetActivityId: child.activityId })),
    };
  }

  const process = { id: instance.definitionId, type: "processDefinition", name: model.name };
  return branch(described(processInstanceId, null, process), null);
}
