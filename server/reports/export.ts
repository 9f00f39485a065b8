import { createTranslator } from "next-intl";
import { z } from "zod";
import { messages } from "../../messages/index.ts";
import { overseen, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { parseInput } from "../platform/input.ts";
import { ofProcess } from "../requests/lists/conditions.ts";
import { csvDownload, exportLanguage, momentsIn } from "./csv/download.ts";
import { exceptionSheet } from "./csv/exceptions.ts";
import { requestSheet } from "./csv/requests.ts";
import type { Order } from "./csv/sheet.ts";
import { voteSheet } from "./csv/votes.ts";
import { exceptionFilters } from "./exceptions.ts";
import { periodOf } from "./period.ts";

const sheets = { requests: requestSheet, votes: voteSheet, exceptions: exceptionSheet };

export const exportFilters = exceptionFilters.omit({ after: true }).extend({ language: exportLanguage });
const exporting = exportFilters.extend({ sheet: z.enum(["requests", "votes", "exceptions"]) });

export async function exportCsv(context: Context, viewer: Viewer, input: Record<string, unknown>): Promise<Response> {
  const { sql } = context;
  const { sheet, language: locale, ...filters } = parseInput(exporting, input);
  const period = periodOf(context, filters);
  const order: Order = {
    context,
    viewer,
    period,
    locale,
    process: filters.process,
    kind: filters.kind,
    chosen: sql`${overseen(sql, viewer)} and ${ofProcess(sql, filters.process)}
      and started_at >= ${period.start}::timestamptz and started_at < ${period.end}::timestamptz`,
    t: createTranslator({ locale, messages: messages[locale] }),
    timeOf: momentsIn(period.zone),
  };
  return csvDownload(`${sheet}-${period.from}-${period.until}`, sheets[sheet](order));
}
