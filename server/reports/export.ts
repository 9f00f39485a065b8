import { z } from "zod";
import { overseen, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { dayOf } from "../platform/days.ts";
import { parseInput } from "../platform/input.ts";
import { onLane } from "../platform/lanes.ts";
import { inLanguage } from "../platform/language.ts";
import { type Cell, type SheetRows, workbookDownload } from "../platform/workbook.ts";
import { ofProcess } from "../requests/lists/conditions.ts";
import { listQuery } from "../requests/lists/list.ts";
import { exceptionFilters } from "./exceptions.ts";
import { periodOf } from "./period.ts";
import { csvDownload } from "./sheets/csv.ts";
import { exceptionSheet } from "./sheets/exceptions.ts";
import { requestSheet } from "./sheets/requests.ts";
import { exportLanguage, type Order, wordsFor } from "./sheets/sheet.ts";
import { tableSheets } from "./sheets/table.ts";
import { voteSheet } from "./sheets/votes.ts";

const sheets = { requests: requestSheet, votes: voteSheet, exceptions: exceptionSheet };

export const exportFilters = exceptionFilters.omit({ after: true }).extend({ language: exportLanguage.optional() });
const exporting = exportFilters.extend({ sheet: z.enum(["requests", "votes", "exceptions"]) });

function reportFor(given: Context, viewer: Viewer, input: Record<string, unknown>, isWorkbook: boolean) {
  const { sheet, language, process, kind, ...days } = parseInput(exporting, input);
  const context = inLanguage(given, language);
  const { sql } = context;
  const period = periodOf(context, days);
  const order: Order = {
    context,
    viewer,
    isWorkbook,
    period,
    process,
    kind,
    chosen: sql`${overseen(sql, viewer)} and ${ofProcess(sql, process)}
      and started_at >= ${period.start}::timestamptz and started_at < ${period.end}::timestamptz`,
    ...wordsFor(context, period.zone),
  };
  return {
    name: `${sheet}-${period.from}-${period.until}`,
    title: order.t(`csv.sheets.${sheet}`),
    batches: sheets[sheet](order),
  };
}

export async function exportCsv(context: Context, viewer: Viewer, input: Record<string, unknown>): Promise<Response> {
  const { name, batches } = reportFor(context, viewer, input, false);
  async function* rows(): AsyncGenerator<Cell[][]> {
    for await (const batch of batches) if (Array.isArray(batch)) yield batch;
  }
  return csvDownload(name, rows());
}

// Workbooks wait for each other in the writer's own line. With a turn of the lane, one would hold up every report and sum.

export function exportWorkbook(context: Context, viewer: Viewer, input: Record<string, unknown>): Promise<Response> {
  const { name, title, batches } = reportFor(onLane(context, "reports"), viewer, input, true);
  async function* rows(): AsyncGenerator<SheetRows> {
    for await (const batch of batches) yield Array.isArray(batch) ? { sheet: title, rows: batch } : batch;
  }
  return workbookDownload(name, rows());
}

export const tableExport = listQuery.omit({ after: true }).extend({
  language: exportLanguage.optional(),
  everyColumn: z.stringbool().default(false),
});

export function exportRequests(context: Context, viewer: Viewer, input: Record<string, unknown>): Promise<Response> {
  const { language, ...query } = parseInput(tableExport, input);
  const today = dayOf(context.clock.now(), query.zone ?? context.settings.timeZone);
  return workbookDownload(
    `requests-${today}`,
    tableSheets(inLanguage(onLane(context, "reports"), language), viewer, query),
  );
}
