import { z } from "zod";
import { log } from "../../platform/log.ts";
import { type Cell, csvLines, type Moment } from "./cells.ts";

export const exportLanguage = z.enum(["en", "zh-CN"]).default("en");

export function momentsIn(timeZone: string): (at: Date | null) => Moment | null {
  // Sweden writes 2030-01-31 09:00:00, which spreadsheets read as a time in every country.
  const clock = new Intl.DateTimeFormat("sv-SE", { dateStyle: "short", timeStyle: "medium", timeZone });
  return (at) => at && { moment: clock.format(at) };
}

/** Without it, Excel reads the file in the system's own encoding. */
const byteOrderMark = "\uFEFF";

/** Each batch is read when the last has been taken. A fault midway breaks the download off, so no part passes for the whole. */
export function csvDownload(name: string, batches: AsyncGenerator<Cell[][]>): Response {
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
        log.warn({ err, name }, "An export was broken off");
        throw err;
      }
    },
    cancel: async () => void (await batches.return(undefined)),
  });
  return new Response(body.pipeThrough(new TextEncoderStream()), {
    headers: {
      "content-type": "text/csv; charset=utf-8",
      "content-disposition": `attachment; filename="${name}.csv"`,
      "cache-control": "no-store",
    },
  });
}
