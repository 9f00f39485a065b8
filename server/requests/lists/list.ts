import { z } from "zod";
import { withDecimals } from "../../../engine/forms/decimals.ts";
import type { Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { invalid, parseInput } from "../../platform/input.ts";
import { cursor, type Page, pageOf, pageSize, positionAt } from "../../platform/paging.ts";
import { searchOverseen } from "./search.ts";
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
  const found = await searchOverseen(context, query.search, source, { ...wanted, after: end, limit });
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
