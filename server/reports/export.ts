import { createTranslator } from "next-intl";
import { z } from "zod";
import { messages } from "../../messages/index.ts";
import { overseen, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { parseInput } from "../platform/input.ts";
import { log } from "../platform/log.ts";
import { ofProcess } from "../requests/lists/conditions.ts";
import { csvLines } from "./csv/cells.ts";
import { exceptionSheet } from "./csv/exceptions.ts";
import { requestSheet } from "./csv/requests.ts";
import type { Order } from "./csv/sheet.ts";
import { voteSheet } from "./csv/votes.ts";
import { exceptionFilters } from "./exceptions.ts";
import { periodOf } from "./period.ts";

const sheets = { requests: requestSheet, votes: voteSheet, exceptions: exceptionSheet };

export const exportFilters = exceptionFilters
  .omit({ after: true })
  .extend({ language: z.enum(["en", "zh-CN"]).default("en") });
const exporting = exportFilters.extend({ sheet: z.enum(["requests", "votes", "exceptions"]) });

/** Without it, Excel reads the file in the system's own encoding. */
const byteOrderMark = "\uFEFF";

/** Each batch is read when the last has been taken. A fault midway breaks the download off, so no part passes for the whole. */
export async function exportCsv(context: Context, viewer: Viewer, input: Record<string, unknown>): Promise<Response> {
  const { sql } = context;
  const { sheet, language: locale, ...filters } = parseInput(exporting, input);
  const period = periodOf(context, filters);
  // Sweden writes 2030-01-31 09:00:00, which spreadsheets read as a time in every country.
  const clock = new Intl.DateTimeFormat("sv-SE", { dateStyle: "short", timeStyle: "medium", timeZone: period.zone });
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
    timeOf: (at) => at && { moment: clock.format(at) },
  };
  const batches = sheets[sheet](order);
  const body = new ReadableStream<string>({
    start: (stream) => stream.enqueue(byteOrderMark),
    async pull(stream) {
      try {
        // A pull that adds nothing is never followed by another.
        let batch = await batches.next();
        while (!batch.done && !batch.value.length) batch = await batches.next();
        if (batch.done) stream.close();
        else stream.enqueue(csvLines(batch.value));
      } catch (err) {
        log.warn({ err, sheet }, "An export was broken off");
        throw err;
      }
    },
    cancel: async () => void (await batches.return(undefined)),
  });
  return new Response(body.pipeThrough(new TextEncoderStream()), {
    headers: {
      "content-type": "text/csv; charset=utf-8",
      "content-disposition": `attachment; filename="${sheet}-${period.from}-${period.until}.csv"`,
      "cache-control": "no-store",
    },
  });
}
