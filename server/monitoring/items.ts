import type { Fragment, Sql } from "postgres";
import { z } from "zod";
import type { Named } from "../../engine/base/named.ts";
import { peopleNamed } from "../directory/names.ts";
import { isAdmin, managed, overseen, tenantOf, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { byIndex } from "../platform/database/by-index.ts";
import { parseInput, reference } from "../platform/input.ts";
import { decryptOrHint } from "../platform/keyed.ts";
import { cursor, mostCounted, type Page, pageOf, pageSize, positionAt } from "../platform/paging.ts";
import { ofProcess, overseenWithoutRequest } from "../requests/lists/conditions.ts";
import { unownedAfter } from "../requests/lists/needs-owner.ts";
import { type RequestRow, requestRows } from "../requests/lists/rows.ts";
import { versionsFor } from "../requests/lists/sources.ts";
import { errorFor } from "../requests/projection.ts";
import { stepNameOf } from "../requests/views/waits.ts";
import {
  columns,
  type ItemKind,
  itemKinds,
  type Part,
  partsOf,
  type Scope,
  type View,
  views,
  type WorkState,
  wholeLane,
  workStates,
} from "./sources.ts";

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
  /** For the row of a failing endpoint, or of failing mail: how many deliveries wait for another attempt. */
  failing: number | null;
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

/** Up to this many requests have their rows read and sorted. With more, following an index soon finds a page. */
const mostSorted = 500;

async function ifFew(sql: Sql, requestIds: Fragment): Promise<string[] | undefined> {
  const found = await byIndex(
    sql,
    sql<{ id: string }[]>`select id from (${requestIds}) ids (id) limit ${mostSorted + 1}`,
  );
  return found.length <= mostSorted ? found.map(({ id }) => id) : undefined;
}

/** Finds no more than these views need. */
async function scopeFor(
  { sql, clock }: Context,
  viewer: Viewer,
  processId: string | undefined,
  wanted: readonly View[],
) {
  const scope: Scope = { now: clock.now() };
  if (wanted.includes("stuck"))
    scope.unownedIds = await ifFew(
      sql,
      sql`select id from shortlist where list in ('unowned', 'doubtful')
        union all ${unownedAfter(sql, sql`select list, name from shortlist where list in ('changed', 'changed-group')`)}`,
    );
  const versions = versionsFor(sql, viewer, processId);
  if (
    versions &&
    wanted.some((view) => view === "overdue" || view === "work" || (view === "stuck" && !scope.unownedIds))
  )
    scope.requestIds = await ifFew(
      sql,
      sql`select root_id from (${versions}) version (id) cross join lateral (
        select root_id from process_instance where definition_id = version.id and status = 'running' offset 0) running`,
    );
  return scope;
}

/** The `from` and `where` of a query over a part's items, called `each`, with the `instance` of any that has a request. */
function fromPart(sql: Sql, viewer: Viewer, { rows }: Part, processId: string | undefined) {
  return sql`from (
      select source.*, process_id, definition.name as process, definition_id is null as is_delivery
      from (${rows}) source ${columns(sql)} left join definition on definition.id = definition_id) each
    left join instance on instance.id = each.root_id
    where case when each.root_id is null or is_delivery then ${overseenWithoutRequest(sql, viewer)} else ${overseen(sql, viewer)} end
      and ${processId ? sql`(each.process_id = ${processId} or ${ofProcess(sql, processId)})` : sql`true`}`;
}

const united = (sql: Sql, selects: Fragment[]) =>
  selects.map((each) => sql`(${each})`).reduce((all, each) => sql`${all} union all ${each}`);

/** Oldest first. */
export async function listItems(context: Context, viewer: Viewer, input: Record<string, unknown>): Promise<Page<Item>> {
  const {
    sql,
    engine: { repository },
  } = context;
  const { view, process, kind, state, after } = parseInput(itemFilters, input);
  const hasFailed = state === "failed" || state === "retrying";
  const parts = partsOf(sql, view, { ...(await scopeFor(context, viewer, process, [view])), hasFailed })
    .filter(({ kinds }) => !kind || kinds.includes(kind))
    // Only work has a state.
    .filter(() => !state || view === "work" || view === "failed");
  if (!parts.length) return { items: [], next: null };
  const pages = parts.map(
    (part) => sql`
    select each.id, kind, each.state, each.tenant, root_id as "requestId", each.definition_id as "definitionId",
      case when root_id is null then process end as process, element_id as "elementId", since, due_at as "dueAt",
      holder, movable as "isMovable", detail, error,
      case when starts_with(each.id, ${wholeLane}) then (select count(*)::int from delivery first join delivery other using (lane, tenant)
        where first.id = substr(each.id, ${wholeLane.length + 1}::int) and other.failed_at is not null and other.due_at is not null) end as failing,
      ${isAdmin(viewer)} or not is_delivery and case when root_id is null
        then process_id = any(${viewer.manages ?? []}::text[]) else ${managed(sql, viewer)} end as "isManaged"
    ${fromPart(sql, viewer, part, process)}
      and ${kind ? sql`kind = ${kind}` : sql`true`} and ${state ? sql`each.state = ${state}` : sql`true`}
      and ${after ? sql`since >= ${after.at}::timestamptz and (since, each.id) > (${after.at}::timestamptz, ${after.id})` : sql`true`}
    order by since, each.id limit ${pageSize + 1}`,
  );
  const found = await byIndex(
    sql,
    sql<Stored[]>`select * from (${united(sql, pages)}) pages order by since, id limit ${pageSize + 1}`,
    { sorts: false },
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
      process: item.process && (model?.name ?? item.process),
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

export async function countProblems(context: Context, viewer: Viewer, input: { process?: string }) {
  const { sql } = context;
  const { process } = parseInput(itemFilters.pick({ process: true }), input);
  const scope = await scopeFor(context, viewer, process, views);
  function count(view: View) {
    const found = partsOf(sql, view, scope).map((part) => sql`select ${fromPart(sql, viewer, part, process)}`);
    return sql`(select count(*)::int from (${united(sql, found)} limit ${mostCounted}) found)`;
  }
  const [counts] = await byIndex(
    sql,
    sql<[ProblemCounts]>`select ${count("stuck")} as stuck, ${count("overdue")} as overdue,
    ${count("failed")} as failed, ${count("suspended")} as suspended`,
  );
  return counts;
}
