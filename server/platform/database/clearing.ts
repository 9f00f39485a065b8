import type { Fragment, Sql } from "postgres";
import { byIndex } from "./by-index.ts";

const clearedAtOnce = 2000;

/** Deletes a part at a time, so that what a long pause has left meets no statement's deadline and holds no lock for long. */
export async function clearRows(sql: Sql, table: string, condition: Fragment): Promise<void> {
  for (let cleared = clearedAtOnce; cleared === clearedAtOnce; ) {
    const part = sql`select ctid from ${sql(table)} where ${condition} limit ${clearedAtOnce} for update skip locked`;
    cleared = (await byIndex(sql, sql`delete from ${sql(table)} where ctid = any(array(${part})) returning 1`)).length;
  }
}
