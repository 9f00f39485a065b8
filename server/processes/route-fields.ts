import { Refusal } from "../../engine/base/refusal.ts";
import type { RouteField } from "../../engine/model/bindings.ts";
import type { CallActivity, ProcessModel } from "../../engine/model/graph.ts";
import { type Summary, unsettledFields } from "../../engine/model/summary.ts";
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
    const fields = unsettledFields(model, call !== undefined);
    return fields.length ? { model, call, fields } : [];
  });
}

type Call = Summary["calls"][number] & { tenant: string };

/** Gives the newest version that each of these calls reaches. */
async function calledVersions({ sql }: Context, calls: Call[]): Promise<(call: Call) => string | undefined> {
  const keys = [...new Set(calls.map(({ key }) => key))];
  const rows = await sql<{ id: string; key: string; tenant: string }[]>`
    select definition.id, key, tenant from process join definition on process_id = process.id and version = latest_version
    where key = any(${keys}::text[]) and tenant = any(${["", ...new Set(calls.map(({ tenant }) => tenant))]}::text[])`;
  const versions = new Map(rows.map(({ id, key, tenant }) => [`${tenant},${key}`, id]));
  return ({ key, tenant, mayFallBack }) =>
    versions.get(`${tenant},${key}`) ?? (mayFallBack ? versions.get(`,${key}`) : undefined);
}

async function latestCalledBy(context: Context, tenant: string, { called, mayFallBack }: CallActivity) {
  if (!called.fixedText) return undefined;
  const call = { key: called.fixedText, tenant, mayFallBack };
  const id = (await calledVersions(context, [call]))(call);
  return id === undefined ? undefined : (await context.engine.repository.compiled(id)).model;
}

/** For a list of versions: what each lacks, and whether `unsettledIn` would find anything. It reads only summaries. */
export async function readinessOf<Row extends { definitionId: string; tenant: string }>(context: Context, rows: Row[]) {
  const { repository } = context.engine;
  let summaryOf = await repository.summaries(
    "summary",
    rows.map(({ definitionId }) => definitionId),
  );
  const walks = rows.map((row) => {
    const { unbound, unsettled, calls } = summaryOf(row.definitionId);
    return { row, unbound, isUnsettled: unsettled.started, calls, reached: new Set([row.definitionId]) };
  });
  for (let open = walks; ; ) {
    open = open.filter(({ isUnsettled, calls }) => !isUnsettled && calls.length > 0);
    if (!open.length) return walks.map(({ row, unbound, isUnsettled }) => ({ ...row, unbound, isUnsettled }));
    const callsOf = ({ row, calls }: (typeof walks)[number]) => calls.map((call) => ({ ...call, tenant: row.tenant }));
    const versionOf = await calledVersions(context, open.flatMap(callsOf));
    const calledBy = (walk: (typeof walks)[number]) => callsOf(walk).flatMap((call) => versionOf(call) ?? []);
    summaryOf = await repository.summaries("summary", [...new Set(open.flatMap(calledBy))]);
    for (const walk of open) {
      const next = calledBy(walk)
        .filter((id) => !walk.reached.has(id) && walk.reached.add(id))
        .map(summaryOf);
      walk.isUnsettled = next.some(({ unsettled }) => unsettled.called);
      walk.calls = next.flatMap(({ calls }) => calls);
    }
  }
}

/** Those who could settle a process's fields are not held up by them. */
export const awaitsSettling = (viewer: Viewer, processId: string) =>
  !operates(viewer) && !managesProcess(viewer, processId);

export const labelsOf = (fields: RouteField[]) => fields.map(({ field }) => field.label).join(", ");

/** The fields that keep this viewer from starting it. */
export async function fieldsAwaited(
  context: Context,
  viewer: Viewer,
  process: { id: string; tenant: string },
  model: ProcessModel,
): Promise<RouteField[]> {
  if (!awaitsSettling(viewer, process.id)) return [];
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
