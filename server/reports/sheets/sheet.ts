import { createTranslator } from "next-intl";
import type { Fragment } from "postgres";
import { z } from "zod";
import type { Translator } from "../../../common/translator.ts";
import type { Named } from "../../../engine/base/named.ts";
import { messages } from "../../../messages/index.ts";
import type { Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { byIndex } from "../../platform/database/by-index.ts";
import { processNameSql } from "../../platform/language.ts";
import type { Cell, Moment, SheetRows } from "../../platform/workbook.ts";
import { departmentOf } from "../../requests/lists/table/selection.ts";
import type { ControlException } from "../exceptions.ts";
import type { Period } from "../period.ts";

export const exportLanguage = z.enum(["en", "zh-CN"]);

export function momentsIn(timeZone: string): (at: Date | null) => Moment | null {
  // Sweden writes 2030-01-31 09:00:00, which spreadsheets read as a time in every country.
  const clock = new Intl.DateTimeFormat("sv-SE", { dateStyle: "short", timeStyle: "medium", timeZone });
  return (at) => at && { moment: clock.format(at) };
}

/** The language and the clock that an export is written in. */
export function wordsFor({ language: locale = "en" }: Context, zone: string) {
  const t: Translator = createTranslator({ locale, messages: messages[locale] });
  return { locale, zone, t, timeOf: momentsIn(zone) };
}

/** What any export of requests is asked for. */
export interface Exporting extends ReturnType<typeof wordsFor> {
  context: Context;
  viewer: Viewer;
  /** A condition on `instance`: the viewer oversees it, and the filters choose it. */
  chosen: Fragment;
  isWorkbook: boolean;
}

/** A report's export, whose requests are of that process and started in that period. */
export interface Order extends Exporting {
  period: Period;
  process?: string;
  kind?: ControlException["kind"];
}

/** Gives the header, and then the rows in batches, with those of a workbook's other sheets. It holds no connection in between. */
export type Sheet = (order: Order) => AsyncGenerator<Cell[][] | SheetRows>;

export const batchSize = 200;

/** Two cells, because two people can have one name. */
export const personCells = (person: Named | null): Cell[] => [person?.name ?? null, person?.id ?? null];

export interface Exported {
  id: string;
  number: string;
  tenant: string;
  definitionId: string;
  processId: string;
  process: string;
  version: number;
  department: string | null;
  startedAt: Date;
}

/** What a batch reads may take this much as it is stored, and one request more. */
const batchBytes = 2 ** 21;

export function* inBatchesOfBytes<Request extends { bytes: number }>(requests: Request[]): Generator<Request[]> {
  let batch: Request[] = [];
  let size = 0;
  for (const request of requests) {
    batch.push(request);
    size += request.bytes;
    if (size < batchBytes) continue;
    yield batch;
    [batch, size] = [[], 0];
  }
  if (batch.length) yield batch;
}

/** The chosen requests, oldest first, with `more` columns of `instance`. `bytes` is how much the sheet reads of one. */
export async function* requestBatches<More>({ context, viewer, chosen }: Order, more: Fragment, bytes: Fragment) {
  const { sql } = context;
  let after = { startedAt: new Date(0), id: "" };
  for (;;) {
    const requests = await byIndex(
      sql,
      sql<(Exported & More & { bytes: number })[]>`
      select instance.id, number::text, tenant, definition_id as "definitionId", process_id as "processId", ${processNameSql(context)} as process,
        version, ${departmentOf(context, viewer)} as department, started_at as "startedAt", coalesce(${bytes}, 0)::float8 as bytes, ${more}
      from instance join definition on definition.id = definition_id
      where ${chosen} and (started_at, instance.id) > (${after.startedAt}::timestamptz, ${after.id})
      order by started_at, instance.id limit ${batchSize}`,
      { sorts: false },
    );
    yield* inBatchesOfBytes(requests);
    const last = requests.at(-1);
    if (!last) return;
    after = last;
  }
}
