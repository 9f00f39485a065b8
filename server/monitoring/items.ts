import type { Sql } from "postgres";
import { z } from "zod";
import type { Named } from "../../engine/base/named.ts";
import { peopleNamed } from "../directory/names.ts";
import { isAdmin, managed, overseen, tenantOf, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { uncompiled } from "../platform/database/uncompiled.ts";
import { parseInput, reference } from "../platform/input.ts";
import { decryptOrHint } from "../platform/keyed.ts";
import { cursor, mostCounted, type Page, pageOf, pageSize, positionAt } from "../platform/paging.ts";
import { ofProcess, overseenWithoutRequest } from "../requests/lists/conditions.ts";
import { type RequestRow, requestRows } from "../requests/lists/rows.ts";
import { errorFor } from "../requests/projection.ts";
import { stepNameOf } from "../requests/views/waits.ts";
import { type ItemKind, itemKinds, sourceOf, type View, views, type WorkState, workStates } from "./sources.ts";

/** Something that an admin may need to see to. */
export interface Item {
  /** The id of its task, job, external task or delivery, which is what a reassignment or a retry names. */
  id: string;
  kind: ItemKind;
  state: WorkState | null;
  request: RequestRow | null;
  /** The name of its process, where it has one but no request. */
  process: string | null;
  tenant: string;
  elementId: string | null;
  step: string | null;
  since: Date;
  dueAt: Date | null;
  /** A task's assignee, or a mail's reader. */
  holder: Named | null;
  isMovable: boolean;
  isManaged: boolean;
  /** An external task's topic, a webhook's address, or the reason for a suspension. */
  detail: string | null;
  error: string | null;
}

type Stored = Omit<Item, "request" | "step" | "holder"> & {
  requestId: string | null;
  definitionId: string | null;
  holder: string | null;
};

export const itemFilters = z.object({
  view: z.enum(views),
  process: reference.optional(),
  kind: z.enum(itemKinds).optional(),
  state: z.enum(workStates).optional(),
  after: cursor.optional(),
});

/** The `from` and `where` of a query over a view's items, called `each`, with the `instance` of any that has a request. */
function fromView(sql: Sql, viewer: Viewer, view: View, processId: string | undefined, now: Date) {
  return sql`from (
      select source.*, process_id, definition.name as process, definition_id is null as is_delivery
      from ${sourceOf(sql, view, now)} left join definition on definition.id = definition_id) each
    left join instance on instance.id = each.root_id
    where case when each.root_id is null or is_delivery then ${overseenWithoutRequest(sql, viewer)} else ${overseen(sql, viewer)} end
      and ${processId ? sql`(each.process_id = ${processId} or ${ofProcess(sql, processId)})` : sql`true`}`;
}

/** Oldest first. */
export async function listItems(context: Context, viewer: Viewer, input: Record<string, unknown>): Promise<Page<Item>> {
  const {
    sql,
    clock,
    engine: { repository },
  } = context;
  const { view, process, kind, state, after = { at: new Date(0), id: "" } } = parseInput(itemFilters, input);
  // An integration can set a due date before 1970, and a page's cursor cannot hold a negative time.
  const since = sql`greatest(since, 'epoch')`;
  const found = await uncompiled(
    sql,
    sql<Stored[]>`
    select each.id, kind, each.state, each.tenant, root_id as "requestId", each.definition_id as "definitionId",
      case when root_id is null then process end as process, element_id as "elementId", ${since} as since, due_at as "dueAt",
      holder, movable as "isMovable", detail, error,
      ${isAdmin(viewer)} or not is_delivery and case when root_id is null
        then process_id = any(${viewer.manages ?? []}::text[]) else ${managed(sql, viewer)} end as "isManaged"
    ${fromView(sql, viewer, view, process, clock.now())}
      and ${kind ? sql`kind = ${kind}` : sql`true`} and ${state ? sql`each.state = ${state}` : sql`true`}
      and (${since}, each.id) > (${after.at}::timestamptz, ${after.id})
    order by ${since}, each.id limit ${pageSize + 1}`,
  );

  const requests = await requestRows(context, viewer, [...new Set(found.flatMap(({ requestId }) => requestId ?? []))]);
  const person = await peopleNamed(
    context,
    tenantOf(viewer),
    found.map(({ holder }) => holder),
  );
  // A webhook's address can hold a key.
  const addressIn = (stored: string | null, isManaged: boolean) =>
    stored && isManaged ? decryptOrHint(context.settings.secret, stored) : null;
  const items: Item[] = [];
  for (const { requestId, definitionId, holder, detail, error, ...item } of found) {
    const model = definitionId ? (await repository.compiled(definitionId)).model : undefined;
    items.push({
      ...item,
      request: requests.get(requestId ?? "") ?? null,
      step: (model && stepNameOf(model, item.elementId ?? "")) ?? null,
      holder: holder === null ? null : person(holder),
      detail: item.kind === "webhook" ? addressIn(detail, item.isManaged) : detail,
      error: errorFor({ ...viewer, managesThis: item.isManaged }, error),
    });
  }
  return pageOf(items, pageSize, ({ since, id }) => positionAt(since, id));
}

export type ProblemCounts = Record<Exclude<View, "work">, number>;

export async function countProblems({ sql, clock }: Context, viewer: Viewer, input: { process?: string }) {
  const { process } = parseInput(itemFilters.pick({ process: true }), input);
  const count = (view: View) =>
    sql`(select count(*)::int from (select ${fromView(sql, viewer, view, process, clock.now())} limit ${mostCounted}) found)`;
  const [counts] = await uncompiled(
    sql,
    sql<[ProblemCounts]>`select ${count("stuck")} as stuck, ${count("overdue")} as overdue,
    ${count("failed")} as failed, ${count("suspended")} as suspended`,
  );
  return counts;
}
