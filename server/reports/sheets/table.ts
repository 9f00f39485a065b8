import type { Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { partsOf } from "../../platform/pacing.ts";
import { type Cell, requireRoomFor, type SheetRows } from "../../platform/workbook.ts";
import type { ListQuery } from "../../requests/lists/list.ts";
import { keyOf, listedFields } from "../../requests/lists/table/fields.ts";
import { sortedRequests } from "../../requests/lists/table/order.ts";
import { type TableRow, tableRows } from "../../requests/lists/table/rows.ts";
import { select } from "../../requests/lists/table/selection.ts";
import { type OwnColumn, ownColumns, shownColumns } from "../../requests/lists/table/table.ts";
import { bytesOfValues } from "../../requests/projection.ts";
import { fieldColumns, type Request } from "./field-columns.ts";
import { type Exporting, inBatchesOfBytes, wordsFor } from "./sheet.ts";
import { textOf } from "./values.ts";

function ownCells(order: Exporting): Record<OwnColumn, { title: string; cell(row: TableRow): Cell }> {
  const { zone, t, timeOf } = order;
  const waitingAt = ({ status, steps, waits }: TableRow) =>
    status === "returned" ? [t("request.resubmission")] : [...steps, ...waits.flatMap(({ step }) => step ?? [])];
  function statusOf({ status, suspended, hasEveryApproval }: TableRow) {
    if (suspended && status === "running") return t("states.suspended");
    return t(hasEveryApproval ? "request.everyApproval" : `statuses.${status}`);
  }
  return {
    summary: {
      title: t("table.columns.summary"),
      cell: ({ summary }) => textOf(order, { kind: "object", fields: summary }),
    },
    requester: { title: t("csv.requester"), cell: ({ requester }) => requester?.name ?? null },
    department: { title: t("csv.department"), cell: ({ department }) => department },
    status: { title: t("csv.status"), cell: statusOf },
    waiting: { title: t("requests.waitingAt"), cell: (row) => [...new Set(waitingAt(row))].join("; ") },
    started: { title: t("csv.started", { zone }), cell: ({ startedAt }) => timeOf(startedAt) },
    ended: { title: t("csv.ended", { zone }), cell: ({ endedAt }) => timeOf(endedAt) },
  };
}

/** All pages of All requests, in its order and with its columns, or else with every column. Lines have their own sheets. */
export async function* tableSheets(
  context: Context,
  viewer: Viewer,
  query: ListQuery & { everyColumn: boolean },
): AsyncGenerator<SheetRows> {
  const { sql } = context;
  const { everyColumn, sort, order: direction } = query;
  const selection = await select(context, viewer, query, "all");
  const { condition: chosen } = await selection.all();
  const order: Exporting = { context, viewer, chosen, isWorkbook: true, ...wordsFor(context, selection.zone) };
  const { t } = order;
  const shown = shownColumns(selection.fields, query.columns);
  const described = ownCells(order);
  const own = ownColumns
    .filter((key) => (everyColumn ? key !== "summary" : shown.includes(key)))
    .map((key) => described[key]);
  const fields = await fieldColumns(order, listedFields, ({ name }) => everyColumn || shown.includes(keyOf(name)));
  const cells = fields.requests * (2 + own.length);
  requireRoomFor({ cells });
  requireRoomFor({ cells: cells + (await fields.cells()) });

  const sheet = t("titles.requests");
  yield { sheet, rows: [[t("csv.number"), t("titles.request"), ...fields.titles, ...own.map(({ title }) => title)]] };
  yield* fields.lineHeaders;
  const known = { ...selection, all: async () => ({ condition: sql`${chosen} and ${fields.hasColumns}` }) };
  const sorted = await sortedRequests(context, viewer, known, { sort, order: direction, limit: 1e9 });
  for (const part of partsOf(sorted)) {
    const sized = await sql<(Request & { bytes: number })[]>`
      select id, number::text, definition_id as "definitionId", coalesce(${bytesOfValues(sql)}, 0)::float8 as bytes
      from unnest(${part.map(({ id }) => id)}::text[]) with ordinality wanted (id, place) join instance using (id) order by place`;
    for (const requests of inBatchesOfBytes(sized)) {
      const ids = requests.map(({ id }) => id);
      const rows = await tableRows(context, viewer, ids, []);
      const { cells, lines } = await fields.read(requests);
      yield {
        sheet,
        rows: rows.map(({ row }) => [
          { digits: row.number },
          row.title,
          ...(cells.get(row.id) ?? []),
          ...own.map(({ cell }) => cell(row) || null),
        ]),
      };
      yield* lines;
    }
  }
}
