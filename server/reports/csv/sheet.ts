import type { Fragment } from "postgres";
import type { Translator } from "../../../common/translator.ts";
import type { Named } from "../../../engine/base/named.ts";
import type { Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { byIndex } from "../../platform/database/by-index.ts";
import type { ControlException } from "../exceptions.ts";
import type { Period } from "../period.ts";
import type { Cell, Moment } from "./cells.ts";

/** What one export is asked for, and the words that it is written in. */
export interface Order {
  context: Context;
  viewer: Viewer;
  period: Period;
  process?: string;
  kind?: ControlException["kind"];
  /** A condition on `instance`: the viewer oversees it, and it is of that process and started in that period. */
  chosen: Fragment;
  locale: string;
  t: Translator;
  timeOf(at: Date | null): Moment | null;
}

/** Gives the header, and then the rows in batches. It holds no connection between two batches. */
export type Sheet = (order: Order) => AsyncGenerator<Cell[][]>;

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
  startedAt: Date;
}

/** What a batch reads may take this much as it is stored, and one request more. */
const batchBytes = 2 ** 21;

/** The chosen requests, oldest first, with `more` columns of `instance`. `bytes` is how much the sheet reads of one. */
export async function* requestBatches<More>({ context: { sql }, chosen }: Order, more: Fragment, bytes: Fragment) {
  let after = { startedAt: new Date(0), id: "" };
  for (;;) {
    const requests = await byIndex(
      sql,
      sql<(Exported & More & { bytes: number })[]>`
      select instance.id, number::text, tenant, definition_id as "definitionId", process_id as "processId", name as process,
        version, started_at as "startedAt", coalesce(${bytes}, 0)::float8 as bytes, ${more}
      from instance join definition on definition.id = definition_id
      where ${chosen} and (started_at, instance.id) > (${after.startedAt}::timestamptz, ${after.id})
      order by started_at, instance.id limit ${batchSize}`,
      { sorts: false },
    );
    let batch: (Exported & More)[] = [];
    let size = 0;
    for (const request of requests) {
      batch.push(request);
      size += request.bytes;
      if (size < batchBytes) continue;
      yield batch;
      [batch, size] = [[], 0];
    }
    if (batch.length) yield batch;
    const last = requests.at(-1);
    if (!last) return;
    after = last;
  }
}
