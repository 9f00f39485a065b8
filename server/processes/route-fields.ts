import { Refusal } from "../../engine/base/refusal.ts";
import type { RouteField } from "../../engine/model/bindings.ts";
import type { CallActivity, ProcessModel } from "../../engine/model/graph.ts";
import { managesProcess, operates, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";

// Until an admin has settled each inferred field that picks the route, a requester could set their own approval limit.

export interface Unsettled {
  /** The process that has them, which is a called one if there is a `call`. */
  model: ProcessModel;
  /** The call in the first process that leads there. */
  call?: CallActivity;
  fields: RouteField[];
}

/** A called process's start form is never shown, so only what its steps ask the requester counts. */
export async function unsettledIn(context: Context, tenant: string, first: ProcessModel): Promise<Unsettled[]> {
  const reached: Omit<Unsettled, "fields">[] = [{ model: first }];
  for (const { model, call } of reached) {
    for (const node of model.nodes.values()) {
      if (node.type !== "callActivity" || reached.some((each) => each.model.id === node.called.fixedText)) continue;
      const called = await latestCalledBy(context, tenant, node);
      if (called) reached.push({ model: called, call: call ?? node });
    }
  }
  return reached.flatMap(({ model, call }) => {
    const fields = model.routeFields.filter(({ binding, steps }) => !binding && (!call || steps.length > 0));
    return fields.length ? { model, call, fields } : [];
  });
}

async function latestCalledBy({ sql, engine }: Context, tenant: string, { called, mayFallBack }: CallActivity) {
  if (!called.fixedText) return undefined;
  const [found] = await sql<{ id: string }[]>`
    select definition.id from process join definition on process_id = process.id and version = latest_version
    where key = ${called.fixedText} and (tenant = ${tenant} or (${mayFallBack} and tenant = ''))
    order by tenant desc limit 1`;
  return found && (await engine.repository.compiled(found.id)).model;
}

export const labelsOf = (fields: RouteField[]) => fields.map(({ field }) => field.label).join(", ");

/** The fields that keep this viewer from starting it. Those who could settle them are not held up. */
export async function fieldsAwaited(
  context: Context,
  viewer: Viewer,
  process: { id: string; tenant: string },
  model: ProcessModel,
): Promise<RouteField[]> {
  if (operates(viewer) || managesProcess(viewer, process.id)) return [];
  return (await unsettledIn(context, process.tenant, model)).flatMap(({ fields }) => fields);
}

export function refuseAwaited(awaited: RouteField[]): void {
  if (!awaited.length) return;
  const fields = labelsOf(awaited);
  const message = `This process cannot be started until an admin says who fills in the fields that pick its route: ${fields}.`;
  throw new Refusal("fields-unsettled", message, { fields });
}

export type RouteFieldView = ReturnType<typeof routeFieldsOf>[number];

export const routeFieldsOf = ({ routeFields }: ProcessModel) =>
  routeFields.map(({ steps, binding, ...rest }) => ({
    ...rest,
    binding: binding ?? null,
    steps: steps.map(({ id, name = id }) => ({ id, name })),
  }));
