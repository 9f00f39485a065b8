import type { Call } from "../call.ts";
import { findColumns } from "../query/read.ts";
import type { Table } from "../query/table.ts";

/** The long text of a job's or an external task's last failure, or a 204 if it has none. */
export const errorDetailsIn = (table: Table) => async (call: Call) => {
  const { text } = await findColumns<{ text: string | null }>(call, table, call.param("id"), { text: "error_details" });
  const headers = { "content-type": "text/plain; charset=utf-8", "cache-control": "no-store" };
  return text === null ? undefined : new Response(text, { headers });
};
