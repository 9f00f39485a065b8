import type { Sql } from "postgres";
import type { Named } from "../../../engine/base/named.ts";
import type { ShownField } from "../../../engine/forms/shown.ts";
import { engineSql, type Status } from "../../../engine/host.ts";
import { peopleNamed } from "../../directory/names.ts";
import { tenantOf, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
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
  suspended: boolean;
  requester: Named | null;
  startedAt: Date;
  summary: ShownField[];
  /** The names of its open steps. */
  steps: string[];
  waits: Wait[];
}

type Stored = Omit<RequestRow, "requester" | "summary" | "waits" | "steps"> & {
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
  return new Map(
    requests.map(({ definitionId: _, requester, tasks, ...row }) => [
      row.id,
      {
        ...row,
        steps: [...new Set(tasks.map((task) => projections.of(row.id).taskName(task)))],
        summary: [],
        ...headings.get(row.id),
        requester: requester === null ? null : person(requester),
        waits: waits.get(row.id) ?? [],
      },
    ]),
  );
}

/** A condition on a table with a tenant. */
export function inTenant(sql: Sql, viewer: Viewer, table: "instance" | "task") {
  const tenant = tenantOf(viewer);
  return tenant === undefined ? sql`true` : sql`${sql(table)}.tenant = ${tenant}`;
}
