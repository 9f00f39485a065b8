import type { Sql } from "postgres";
import type { Named } from "../../../engine/base/named.ts";
import type { ShownField } from "../../../engine/forms/shown.ts";
import { engineSql, type Status } from "../../../engine/host.ts";
import { recusesRequester } from "../../../engine/model/safeguards.ts";
import { peopleNamed } from "../../directory/names.ts";
import { managesAny, tenantOf, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { rowsBy } from "../../platform/database/by-index.ts";
import { type Projections, project } from "../projection.ts";
import type { TaskPlace } from "../sight/sight.ts";
import { headingsOf } from "../views/heading.ts";
import { type Wait, waitsOf } from "../views/waits.ts";
import { tasksIn } from "./conditions.ts";

/** A request as a list shows it. */
export interface RequestRow {
  id: string;
  number: string;
  title: string;
  status: Status;
  /** It went back to the requester or to a step, which has yet to act. */
  isReturned: boolean;
  /** It still runs, and only waits to be carried out. */
  hasEveryApproval: boolean;
  /** The viewer made it, and so is only its requester, admin or not. It is not worked out for a member. */
  isRecused: boolean;
  suspended: boolean;
  requester: Named | null;
  startedAt: Date;
  summary: ShownField[];
  /** The names of its open steps. */
  steps: string[];
  waits: Wait[];
}

type Stored = Omit<RequestRow, "requester" | "summary" | "waits" | "steps" | "isRecused"> & {
  requester: string | null;
  definitionId: string;
  tasks: (TaskPlace & { name: string })[];
};

/** Describes requests that the caller has already found this viewer may see. */
export async function requestRows(
  context: Context,
  viewer: Viewer,
  ids: string[],
  projected?: Projections,
): Promise<Map<string, RequestRow>> {
  const { sql } = context;
  const requests = await sql<Stored[]>`
    select instance.id, number::text, name as title, ${sql.unsafe(engineSql.status)} as status,
      ${sql.unsafe(engineSql.isReturned)} as "isReturned", ${sql.unsafe(engineSql.hasEveryApproval)} as "hasEveryApproval",
      instance.suspended, requester,
      started_at as "startedAt", definition_id as "definitionId",
      (select coalesce(json_agg(each order by each.name), '[]') from (
        select distinct name, step, kind, instance_id as "instanceId", task.definition_id as "definitionId" from ${tasksIn(sql)}
        where state = 'open' and kind in ('step', 'signer')) each) as tasks
    from instance join definition on definition.id = definition_id where instance.id = any(${ids}::text[])`;
  const projections = projected ?? (await project(context, viewer, ids));
  const tenant = tenantOf(viewer);
  const wanted = requests.map(({ id, definitionId, title }) => ({ id, definitionId, name: title }));
  const headings = await headingsOf(context, projections, wanted, tenant);
  const person = await peopleNamed(
    context,
    tenant,
    requests.map(({ requester }) => requester),
  );
  const waits = await waitsOf(context, viewer, projections);
  const own = requests.filter(({ requester }) => requester === viewer.id && managesAny(viewer));
  const recused = await recusingAmong(
    context,
    own.map(({ id }) => id),
  );
  return new Map(
    requests.map(({ definitionId: _, requester, tasks, ...row }) => [
      row.id,
      {
        ...row,
        steps: [...new Set(tasks.map((task) => projections.of(row.id).taskName(task)))],
        isRecused: recused.has(row.id),
        summary: [],
        ...headings.get(row.id),
        requester: requester === null ? null : person(requester),
        waits: waits.get(row.id) ?? [],
      },
    ]),
  );
}

/** Those of these running requests that recuse their requester. */
async function recusingAmong({ sql, engine }: Context, ids: string[]): Promise<Set<string>> {
  const found = ids.length
    ? await sql<{ id: string; versions: string[]; process: boolean; calls: string[] }[]>`
        select id, recused is not null as process, ${sql.unsafe(engineSql.recusingCalls)} as calls,
          definition_id || array(select distinct definition_id from called_instance where root_id = instance.id) as versions
        from ${rowsBy(sql, "instance", sql`id = any(${ids}::text[])`)} where status = 'running'`
    : [];
  const recusing = new Set<string>();
  for (const { id, versions, ...by } of found) {
    const models = await Promise.all(versions.map(async (each) => (await engine.repository.compiled(each)).model));
    if (recusesRequester(models, by)) recusing.add(id);
  }
  return recusing;
}

/** A condition on a table with a tenant. */
export function inTenant(sql: Sql, viewer: Viewer, table: "instance" | "task") {
  const tenant = tenantOf(viewer);
  return tenant === undefined ? sql`true` : sql`${sql(table)}.tenant = ${tenant}`;
}
