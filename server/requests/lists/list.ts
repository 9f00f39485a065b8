import { z } from "zod";
import { withDecimals } from "../../../engine/forms/decimals.ts";
import type { Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { byIndex } from "../../platform/database/by-index.ts";
import { invalid, parseInput } from "../../platform/input.ts";
import { cursor, type Page, type Position, pageOf, pageSize, positionAt } from "../../platform/paging.ts";
import { searchOverseen } from "./search.ts";
import type { Wanted } from "./shortlists.ts";
import { fieldNamed } from "./table/fields.ts";
import { isNewestFirst, ordering, positionAfter, sortedRequests } from "./table/order.ts";
import { tableRows } from "./table/rows.ts";
import { keyList, requestFilters, type Selection, select } from "./table/selection.ts";

export const listQuery = requestFilters.extend({
  ...ordering.shape,
  columns: keyList.optional(),
  after: z.string().max(4000).optional(),
});

export type ListQuery = z.output<typeof listQuery>;

const walkedFirst = 3000;

/**
 * No index has the fields' values. A common value fills a page among the newest requests. For a rare one, reading the
 * others as they lie takes less than half as long as following the index on.
 */
async function newestByFields(context: Context, { source, all }: Selection, search: string, wanted: Wanted) {
  const { sql } = context;
  const { after, since, limit } = wanted;
  const [edge] = await byIndex(
    sql,
    sql<{ at: Date }[]>`select started_at as at from instance where started_at <= ${after.at}::timestamptz
      order by started_at desc offset ${walkedFirst} limit 1`,
  );
  if (!edge || (since && since >= edge.at)) return searchOverseen(context, search, source, wanted);
  const newest = await searchOverseen(context, search, source, { ...wanted, since: edge.at });
  if (newest.length === limit) return newest;
  return sql<Position[]>`select * from (select started_at as at, id from instance
      where (started_at, id) < (${after.at}::timestamptz, ${after.id}) and ${(await all()).condition} offset 0) found
    order by at desc, id desc limit ${limit}`;
}

/** One page of the selection. Newest first, it follows an index and stops when the page is full. */
export async function pageOfIds(
  context: Context,
  viewer: Viewer,
  selection: Selection,
  query: ListQuery,
): Promise<Page<{ id: string }>> {
  const limit = pageSize + 1;
  if (!isNewestFirst(query)) {
    const { sort, order, after } = query;
    const sorted = await sortedRequests(context, viewer, selection, { sort, order, after, limit });
    return pageOf(sorted, pageSize, (row) => positionAfter(row, query));
  }
  const { source, wanted } = selection;
  const { after = wanted.after } = parseInput(z.object({ after: cursor.optional() }), query);
  const end = wanted.after.at <= after.at ? wanted.after : after;
  const found = query.where
    ? await newestByFields(context, selection, query.search, { ...wanted, after: end, limit })
    : await searchOverseen(context, query.search, source, { ...wanted, after: end, limit });
  return pageOf([...found], pageSize, ({ at, id }) => positionAt(at, id));
}

/** For a program, which names the fields that it wants and gets their values as a request's `variables` has them. */
export async function listRequests(context: Context, viewer: Viewer, input: Record<string, unknown>) {
  const query = parseInput(listQuery, input);
  const { columns = [], sort } = query;
  const selection = await select(context, viewer, query, [...columns, sort]);
  const fields = columns.map((key) => fieldNamed(selection.fields, "columns", key));
  if (fields.some(({ lines }) => lines)) throw invalid("columns", "name the lines, and not one of their columns");
  const { items, next } = await pageOfIds(context, viewer, selection, query);
  const ids = items.map(({ id }) => id);
  return {
    items: (await tableRows(context, viewer, ids, fields)).map(({ row, stored }) => ({
      ...row,
      variables: Object.fromEntries(stored.map(({ field, value }) => [field.name, withDecimals(field, value.value)])),
    })),
    next,
  };
}
